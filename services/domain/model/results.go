package model

import "slices"

// Tier is one award, such as "First prize": a board, and what it takes to win.
type Tier struct {
	ID      int64
	Board   string // see Placing.Board
	Title   string
	Measure TierMeasure
	Bound   int64 // the last rank that wins, or the least score or days; for judges, a number that tells their awards apart
	Ties    TiePolicy
	Winners int64 // how many won it in the final results; this count outlasts a purge
}

// TierMeasure says how a tier's winners are found.
type TierMeasure string

// The measures of a tier.
const (
	ByRank   TierMeasure = "rank"
	ByScore  TierMeasure = "score"
	ByDays   TierMeasure = "days"   // checked-in days
	ByJudges TierMeasure = "judges" // see Pick
)

// Pick is a student, a class or a school that judges picked for an award, with its present names.
type Pick struct {
	ID, TierID   int64
	MemberID     int64
	SchoolID     int64
	School       string
	ClassID      int64 // 0 for a school
	Class        string
	Grade        int
	Number, Name string // of a student
	Out          bool   // the student is disqualified, or the class has no students left
}

// Wins reports whether the pick counts.
func (p Pick) Wins(barred Barred) bool { return !p.Out && !slices.Contains(barred.Schools, p.SchoolID) }

// OwnPick is an award for which judges picked a student, as their guardian downloads it.
type OwnPick struct {
	Award    string
	PickedAt int64
}

// TiePolicy says who wins when a tie straddles a tier's last rank.
type TiePolicy string

// The tie policies.
const (
	TiesUndecided  TiePolicy = "undecided" // staff have yet to choose
	TiesIncludeAll TiePolicy = "include"   // everyone in the tie wins
	TiesDrawLots   TiePolicy = "lots"      // a Draw picks the winners
)

// Draw is a prize draw among tied candidates, which anyone can check. The list of candidates is fixed first.
// The seed is a public value that becomes known only later, so nobody can choose it.
type Draw struct {
	ID          int64
	FixedAt     int64  // when the list of candidates was fixed
	Hash        string // the hash of that list
	Source      string // describes the public value
	KnownAt     int64  // when that value becomes known
	Seed        string // the value; empty until staff enter it
	WithdrawnAt int64  // 0 while the draw stands
}

// Placing is where a student, a class, a school or a district ended on an overall board.
type Placing struct {
	Board    string // a kind of board, such as students, or an award board, such as students/division/2
	MemberID int64  // identifies the student or the group that is ranked
	SchoolID int64
	Rank     int64 // from 1; 0 for unranked
	Score    int64
	Days     int    // how many days a student checked in
	Finisher bool   // see Campaign.FinisherDays
	TierID   int64  // the award that was won, or 0
	Division int    // its number in Divisions, or 0
	Label    string // a class's label
	Attended string // a bitmap of the days that a student checked in, from the campaign's first day
}

// NamedPlacing is a placing with the present names that go with it. A student's own fields are empty for a group,
// and for a deleted student.
type NamedPlacing struct {
	Placing
	School              string
	Award               string // the tier's title; empty for none
	Class, Number, Name string
	PublicName          bool
	District            string
}
