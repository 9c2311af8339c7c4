// Package checkins takes check-ins, from students and from files, and gives them out again.
package checkins

import (
	"context"
	"time"

	"daka/services/imports"
	"daka/services/ledger"
	"daka/services/problem"
	"daka/services/scoring"
	"daka/services/secret"
	"daka/services/store"
)

// Service takes check-ins.
type Service struct {
	DB      *store.DB
	Keys    *secret.Keys
	Queue   *ledger.Queue
	Imports *imports.Service
	Now     func() time.Time
}

// Closed is the outcome of a check-in outside the campaign's days or hours.
const Closed ledger.Outcome = "closed"

// Tap checks a student in for today. It returns once that is on disk.
func (s *Service) Tap(ctx context.Context, campaign *store.Campaign, student store.Student) (ledger.Outcome, error) {
	if err := mayTakePart(student); err != nil {
		return "", err
	}
	now := s.Now()
	if campaign.PhaseAt(now) != scoring.Open {
		return Closed, nil
	}
	entry := attempt(student.ID, campaign.Today(now), campaign.BaseCredits, now, store.FromTap)
	return s.Queue.Append(ctx, campaign.ID, ledger.Draft{Entry: entry, Admit: ledger.Once})
}

func mayTakePart(student store.Student) error {
	switch {
	case !student.Consented():
		return problem.New(problem.Forbidden, "consent_first")
	case student.Disqualified:
		return problem.New(problem.Forbidden, "disqualified")
	default:
		return nil
	}
}

func attempt(studentID int64, day scoring.Day, score int64, madeAt time.Time, source store.Source) store.Entry {
	return store.Entry{
		Entry:     scoring.Entry{Day: day, Kind: scoring.Attempt, Score: score},
		StudentID: studentID, MadeAt: madeAt.UnixMilli(), Source: source,
	}
}
