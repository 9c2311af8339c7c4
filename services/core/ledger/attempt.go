package ledger

import (
	"time"

	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/civil"
	"daka/services/platform/problem"
)

// MayTakePart returns why a student can't check in by themselves, or nil.
func MayTakePart(student model.Student) error {
	switch {
	case !student.Consented():
		return problem.New(problem.Forbidden, "consent_first")
	case student.Disqualified:
		return problem.New(problem.Forbidden, "disqualified")
	default:
		return nil
	}
}

// OwnAttempt is Attempt for a check-in that a signed-in student makes. It notes the phone's admission.
func OwnAttempt(student model.Student, day civil.Day, score int64, madeAt time.Time, source model.EntrySource) model.Entry {
	entry := Attempt(student.ID, day, score, madeAt, source)
	entry.AdmissionID = student.Phone.AdmissionID
	return entry
}

// Attempt returns an entry that checks a day in.
func Attempt(studentID int64, day civil.Day, score int64, madeAt time.Time, source model.EntrySource) model.Entry {
	return model.Entry{
		Entry:     scoring.Entry{Day: day, Kind: scoring.Attempt, Score: score},
		StudentID: studentID, MadeAt: madeAt.UnixMilli(), Source: source,
	}
}
