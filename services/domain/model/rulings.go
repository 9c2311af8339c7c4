package model

// RulingKind is what staff decided about a class or a school that was flagged. The values are stored.
type RulingKind string

// The kinds of ruling.
const (
	Dismissal        RulingKind = "dismiss"
	Voiding          RulingKind = "void"
	Disqualification RulingKind = "disqualify"
	Barring          RulingKind = "bar" // keeps a school out of the awards
)

// Ruling is one decision of the fair-play review.
type Ruling struct {
	ID, CampaignID    int64
	SchoolID, ClassID int64
	School, Class     string
	Kind              RulingKind
	Signals           []string // of the flags that it settles
	Extent            int      // the check-ins that it voided, or the students that it disqualified
	Made, Reversed    Attribution
}

// Attribution says who did something, when and why. It is zero if nobody has.
type Attribution struct {
	At         int64
	By, Reason string
}

// Stands reports whether the ruling hasn't been reversed.
func (r Ruling) Stands() bool { return r.Reversed.At == 0 }

// Barred is who is on a campaign's boards, but wins no award. Final results keep it as JSON.
type Barred struct {
	Schools []int64       `json:"schools,omitempty"`
	Scores  []BarredScore `json:"scores,omitempty"` // one for each of their students
}

// BarredScore is a student's overall score, with what it takes to find the boards that it is on.
type BarredScore struct {
	School   int64 `json:"school"`
	Division int   `json:"division"`
	Score    int64 `json:"score"`
}
