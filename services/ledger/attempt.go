package ledger

import (
	"time"

	"daka/services/problem"
	"daka/services/scoring"
	"daka/services/store"
)

// MayTakePart returns why a student can't check in by themselves, or nil.
func MayTakePart(student store.Student) error {
	switch {
	case !student.Consented():
		return problem.New(problem.Forbidden, "consent_first")
	case student.Disqualified:
		return problem.New(problem.Forbidden, "disqualified")
	default:
		return nil
	}
}

// Attempt returns an entry that checks a day in.
func Attempt(studentID int64, day scoring.Day, score int64, madeAt time.Time, source store.Source) store.Entry {
	return store.Entry{
		Entry:     scoring.Entry{Day: day, Kind: scoring.Attempt, Score: score},
		StudentID: studentID, MadeAt: madeAt.UnixMilli(), Source: source,
	}
}
