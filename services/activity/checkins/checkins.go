// Package checkins records the check-ins that students make themselves. Tap checks in for today, and MakeUp for a missed day.
package checkins

import (
	"context"
	"time"

	"daka/services/activity/tasks"
	"daka/services/core/ledger"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/storage/store"
)

// Service records check-ins.
type Service struct {
	DB    *store.DB
	Queue ledger.Appender
	Tasks *tasks.Service
	Now   func() time.Time
}

// Closed is the outcome of a check-in outside the campaign's days or hours.
const Closed ledger.Outcome = "closed"

// TaskFirst is the outcome of a tap on a day when a student must do the task to check in.
const TaskFirst ledger.Outcome = "task_first"

// Tap checks a student in for today. It returns after the entry is committed.
func (s *Service) Tap(ctx context.Context, campaign *model.Campaign, student model.Student) (ledger.Outcome, error) {
	if err := ledger.MayTakePart(student); err != nil {
		return "", err
	}
	now := s.Now()
	if campaign.PhaseAt(now) != scoring.Open {
		return Closed, nil
	}
	taskRequired, err := s.Tasks.Due(ctx, campaign, student, campaign.Today(now))
	if err != nil {
		return "", err
	}
	if taskRequired {
		return TaskFirst, nil
	}
	entry := ledger.OwnAttempt(student, campaign.Today(now), campaign.BaseCredits, now, model.FromTap)
	return s.Queue.Append(ctx, campaign.ID, ledger.Draft{Entry: entry, Admit: ledger.UnlessFaked(ledger.Once)})
}
