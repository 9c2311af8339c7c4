package model

// Enrolment is a school, and how many of its students aren't disqualified.
type Enrolment struct {
	SchoolSize
	Enrolled int64
}

// Arrival is one student's check-in on one day.
type Arrival struct {
	Place                       int
	MadeAt                      int64
	Source                      EntrySource
	StudentID                   int64
	School, Class, Number, Name string
}
