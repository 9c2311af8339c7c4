package model

// FormerDetails are what a student's record said before staff corrected it by hand, or before an import moved the student.
type FormerDetails struct {
	StudentID                               int64
	School, Class, Number, NumberHash, Name string
	Imported                                bool
}

// FormerStudent is what a student's record said at one school, with where and who they are now.
type FormerStudent struct {
	Was         FormerDetails
	SchoolID    int64
	Class, Name string
}
