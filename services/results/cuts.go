package results

import (
	"crypto/sha256"
	"fmt"

	"daka/services/rankings"
	"daka/services/scoring"
	"daka/services/store"
)

// Cut is where a tier ends on its board. Nobody wins more than one tier of a board.
type Cut struct {
	store.Tier       // with Winners as things stand
	Score      int64 // the lowest that can win
	Above      int64 // how many stand higher
	Tied       int64 // how many hold Score
	// Contested says that the last rank falls inside a tie, of which only Places fit.
	Contested bool
	Places    int64
	reach     int64 // how many win this tier or a higher one
}

// ByLots reports whether the cut needs a draw.
func (c Cut) ByLots() bool { return c.Contested && c.Ties == store.DrawLots }

// Open reports whether staff have yet to decide on the cut's tie.
func (c Cut) Open() bool { return c.Contested && c.Ties == store.Undecided }

// cutsOf takes tiers in the store's order. An undecided tie counts as included.
func cutsOf(tiers []store.Tier, ladders map[rankings.Kind]scoring.Ladder) []Cut {
	cuts, taken := make([]Cut, len(tiers)), map[string]int64{}
	for i, tier := range tiers {
		ladder, cut := ladders[rankings.Kind(tier.Board)], Cut{Tier: tier, Score: tier.Bound}
		if tier.Measure == store.ByRank {
			cut.Score = ladder.ScoreAt(tier.Bound)
		}
		cut.Above, cut.reach = ladder.AtLeast(cut.Score+1), ladder.AtLeast(cut.Score)
		cut.Tied = cut.reach - cut.Above
		// If a higher tier has taken the whole tie, there is nothing left to decide.
		if tier.Measure == store.ByRank && cut.reach > tier.Bound && taken[tier.Board] < cut.reach {
			cut.Contested, cut.Places = true, tier.Bound-cut.Above
		}
		if cut.ByLots() {
			cut.reach = tier.Bound
		}
		cut.reach = max(cut.reach, taken[tier.Board])
		cut.Winners, taken[tier.Board] = cut.reach-taken[tier.Board], cut.reach
		cuts[i] = cut
	}
	return cuts
}

// tierOf returns the tier that a placing wins, or 0. Lot is its place in the draw among its equals, from 0.
func tierOf(cuts []Cut, placing store.Placing, lot int64) int64 {
	for _, cut := range cuts {
		if cut.Board == placing.Board && placing.Rank > 0 && placing.Rank+lot <= cut.reach {
			return cut.ID
		}
	}
	return 0
}

// digest stands for all that staff see of the awards, so that they confirm what they saw.
// The campaign's revision stands for corrections that leave the counts as they were.
func digest(cuts []Cut, finishers, revision int64) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, cuts, finishers, revision)))
}
