package model

import "daka/services/domain/scoring"

// Ledger is all that decides one student's place on the boards.
type Ledger struct {
	StudentID    int64
	SchoolID     int64
	Disqualified bool
	Entries      []scoring.Entry // by day and sequence
	ClassID      int64
	Grade        int
	District     string
}
