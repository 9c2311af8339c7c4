package model

// Headcount says how far some students have come.
type Headcount struct {
	Enrolled, SignedIn, Consented int64
}
