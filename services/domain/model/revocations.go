package model

// SignIn is a student, and the version that their cookies must have.
type SignIn struct {
	StudentID, Version int64
}
