package model

// Placing is where a student, a class, a school or a district ended on an overall board.
type Placing struct {
	Board    string // a kind of board, such as students, or an arena, such as students/division/2
	MemberID int64
	SchoolID int64
	Rank     int64 // 0 for none
	Score    int64
	Days     int // that a student checked in
	Finisher bool
	TierID   int64 // 0 for none
	Division int
	Label    string // of a class
	Attended string // one bit for each day that a student checked in
}

// NamedPlacing is a placing with the names that go with it now. Those of a group or a deleted student are empty.
type NamedPlacing struct {
	Placing
	School, Award       string
	Class, Number, Name string
	PublicName          bool
	District            string
}
