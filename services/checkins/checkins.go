// Package checkins takes check-ins, from students and from files, and gives them out again.
package checkins

import (
	"context"
	"time"

	"daka/services/campaigns"
	"daka/services/imports"
	"daka/services/ledger"
	"daka/services/scoring"
	"daka/services/secret"
	"daka/services/store"
	"daka/services/tasks"
)

// Service takes check-ins.
type Service struct {
	DB      *store.DB
	Keys    *secret.Keys
	Queue   *ledger.Queue
	Imports *imports.Service
	Tasks   *tasks.Service
	Editor  *campaigns.Editor
	Now     func() time.Time
}

// Closed is the outcome of a check-in outside the campaign's days or hours.
const Closed ledger.Outcome = "closed"

// TaskFirst is the outcome of a tap on a day when only the task checks a student in.
const TaskFirst ledger.Outcome = "task_first"

// Tap checks a student in for today. It returns once that is on disk.
func (s *Service) Tap(ctx context.Context, campaign *store.Campaign, student store.Student) (ledger.Outcome, error) {
	if err := ledger.MayTakePart(student); err != nil {
		return "", err
	}
	now := s.Now()
	if campaign.PhaseAt(now) != scoring.Open {
		return Closed, nil
	}
	if due, err := s.Tasks.Due(ctx, campaign, student, campaign.Today(now)); due || err != nil {
		return TaskFirst, err
	}
	entry := ledger.Attempt(student.ID, campaign.Today(now), campaign.BaseCredits, now, store.FromTap)
	return s.Queue.Append(ctx, campaign.ID, ledger.Draft{Entry: entry, Admit: ledger.Once})
}
