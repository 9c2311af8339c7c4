package model

// Ruling is one decision of the fair-play review about a school or a class.
type Ruling struct {
	ID, CampaignID    int64
	SchoolID, ClassID int64  // ClassID is 0 for a whole school
	School, Class     string // the school's present name, and the class's label at the time
	Kind              RulingKind
	Signals           []string // the signals of the flags that it settles
	Extent            int      // how many check-ins it voided, or how many students it disqualified
	Made, Reversed    Attribution
}

// Stands reports whether the ruling hasn't been reversed.
func (r Ruling) Stands() bool { return r.Reversed.At == 0 }

// RulingKind is what staff decided about a class or a school that was flagged. The values are stored.
type RulingKind string

// The kinds of ruling.
const (
	Dismissal        RulingKind = "dismiss"    // settles the flags, and changes nothing
	Voiding          RulingKind = "void"       // voids check-ins
	Disqualification RulingKind = "disqualify" // takes students off the boards
	Barring          RulingKind = "bar"        // keeps a school out of the awards
)

// Attribution says who did something, when and why. It is zero if nobody has done it.
type Attribution struct {
	At         int64
	By, Reason string
}

// Barred lists the schools that stay on a campaign's boards, but win no award. Final results store it as JSON.
type Barred struct {
	Schools []int64       `json:"schools,omitempty"`
	Scores  []BarredScore `json:"scores,omitempty"` // one for each student of those schools
}

// BarredScore is a barred student's overall score. The school's ID and the division's number tell which boards it is on.
type BarredScore struct {
	School   int64 `json:"school"`
	Division int   `json:"division"`
	Score    int64 `json:"score"`
}
