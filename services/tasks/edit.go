package tasks

import (
	"context"
	"errors"

	"daka/services/access"
	"daka/services/problem"
	"daka/services/scoring"
	"daka/services/stale"
	"daka/services/store"
)

// Days returns a task for every day of the window. Those of days without one are empty.
func (s *Service) Days(ctx context.Context, actor access.Actor, campaign *store.Campaign) ([]store.Task, error) {
	if err := actor.RequireOffice(store.Editor, campaign.ID); err != nil {
		return nil, err
	}
	stored, err := s.DB.Tasks(ctx, campaign.ID, campaign.First, campaign.Last)
	if err != nil {
		return nil, err
	}
	days := make([]store.Task, campaign.Last-campaign.First+1)
	for i := range days {
		days[i] = emptyTask(campaign.First + scoring.Day(i))
	}
	for _, task := range stored {
		days[task.Day-campaign.First] = task
	}
	return days, nil
}

func emptyTask(day scoring.Day) store.Task {
	return store.Task{Day: day, Credits: defaultCredits, Attempts: defaultAttempts}
}

// Get returns one day's task with its answers, or an empty one.
func (s *Service) Get(ctx context.Context, actor access.Actor, campaign *store.Campaign, date string) (store.Task, error) {
	day, err := editableDay(actor, campaign, date)
	if err != nil {
		return store.Task{}, err
	}
	return taskOn(ctx, s.DB.Queries, campaign, day)
}

func taskOn(ctx context.Context, q store.Queries, campaign *store.Campaign, day scoring.Day) (store.Task, error) {
	task, err := q.LatestTask(ctx, campaign.ID, max(day, campaign.First), min(day, campaign.Last))
	if errors.Is(err, store.ErrNotFound) {
		return emptyTask(day), nil
	}
	return task, err
}

func editableDay(actor access.Actor, campaign *store.Campaign, date string) (scoring.Day, error) {
	if err := actor.RequireOffice(store.Editor, campaign.ID); err != nil {
		return 0, err
	}
	day, ok := scoring.ParseDay(date)
	if !ok || !campaign.Includes(day) {
		return 0, problem.New(problem.NotFound, "task_no_day", "First", campaign.First.String(), "Last", campaign.Last.String())
	}
	return day, nil
}

// Save sets one day's task. Attempts already made keep their scores.
func (s *Service) Save(ctx context.Context, actor access.Actor, campaign *store.Campaign, date string, form Form) error {
	day, err := editableDay(actor, campaign, date)
	if err != nil {
		return err
	}
	task, err := form.parse()
	if err != nil {
		return err
	}
	task.Day = day
	return s.DB.Write(ctx, func(tx *store.Tx) error {
		if err := refuseIfStale(ctx, tx, campaign, day); err != nil {
			return err
		}
		if err := tx.SaveTask(ctx, campaign.ID, task); err != nil {
			return err
		}
		return tx.Audit(ctx, actor.Did(s.Now(), "task_saved", campaign.ID, day.String()))
	})
}

// refuseIfStale locks the campaign, since a day without a task has no row to lock.
func refuseIfStale(ctx context.Context, tx *store.Tx, campaign *store.Campaign, day scoring.Day) error {
	if _, err := tx.LockCampaign(ctx, campaign.ID); err != nil {
		return err
	}
	stored, err := taskOn(ctx, tx.Queries, campaign, day)
	if err != nil {
		return err
	}
	return stale.Check(ctx, FormOf(stored))
}

// Remove takes away one day's task, if it has one. Attempts already made keep their scores.
func (s *Service) Remove(ctx context.Context, actor access.Actor, campaign *store.Campaign, date string) error {
	day, err := editableDay(actor, campaign, date)
	if err != nil {
		return err
	}
	return s.DB.Write(ctx, func(tx *store.Tx) error {
		if err := refuseIfStale(ctx, tx, campaign, day); err != nil {
			return err
		}
		if removed, err := tx.RemoveTask(ctx, campaign.ID, day); err != nil || !removed {
			return err
		}
		return tx.Audit(ctx, actor.Did(s.Now(), "task_removed", campaign.ID, day.String()))
	})
}
