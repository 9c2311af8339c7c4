package model

// Tier is one award.
type Tier struct {
	ID      int64
	Board   string
	Title   string
	Measure TierMeasure
	Bound   int64
	Ties    TiePolicy
	Winners int64 // in the final results
}

// TierMeasure says what a tier's bound is.
type TierMeasure string

// The measures.
const (
	ByRank  TierMeasure = "rank"
	ByScore TierMeasure = "score"
)

// TiePolicy says what becomes of those who tie across a tier's last rank.
type TiePolicy string

// The ways with ties.
const (
	TiesUndecided  TiePolicy = "undecided"
	TiesIncludeAll TiePolicy = "include"
	TiesDrawLots   TiePolicy = "lots"
)
