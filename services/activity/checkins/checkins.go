// Package checkins takes students' own check-ins and make-ups.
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

// Service takes check-ins.
type Service struct {
	DB    *store.DB
	Queue *ledger.Queue
	Tasks *tasks.Service
	Now   func() time.Time
}

// Closed is the outcome of a check-in outside the campaign's days or hours.
const Closed ledger.Outcome = "closed"

// TaskFirst is the outcome of a tap on a day when only the task checks a student in.
const TaskFirst ledger.Outcome = "task_first"

// Tap checks a student in for today. It returns once that is on disk.
func (s *Service) Tap(ctx context.Context, campaign *model.Campaign, student model.Student) (ledger.Outcome, error) {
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
	entry := ledger.Attempt(student.ID, campaign.Today(now), campaign.BaseCredits, now, model.FromTap)
	return s.Queue.Append(ctx, campaign.ID, ledger.Draft{Entry: entry, Admit: ledger.Once})
}
