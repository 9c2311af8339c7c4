package tasks

import (
	"context"

	"daka/services/access"
	"daka/services/scoring"
	"daka/services/store"
)

// QuestionFields returns the names of three fields of the question at an index.
//
// Deprecated: use [QuestionField].
func QuestionFields(index int) (prompt, options, right string) {
	return QuestionField(promptField, index), QuestionField(optionsField, index), QuestionField(rightField, index)
}

// Days returns the task for everyone of each day.
//
// Deprecated: use [Service.Calendar].
func (s *Service) Days(ctx context.Context, actor access.Actor, campaign *store.Campaign) (tasks []store.Task, err error) {
	days, err := s.Calendar(ctx, actor, campaign)
	for _, day := range days {
		tasks = append(tasks, day[0])
	}
	return tasks, err
}

// Get returns a day's task for everyone.
//
// Deprecated: use [Service.Open].
func (s *Service) Get(ctx context.Context, actor access.Actor, campaign *store.Campaign, date string) (store.Task, error) {
	return s.Open(ctx, actor, campaign, Slot{Date: date})
}

// Save sets it, and marks attempts again without asking.
//
// Deprecated: use [Service.Set].
func (s *Service) Save(ctx context.Context, actor access.Actor, campaign *store.Campaign, date string, form Form) error {
	return s.Set(ctx, actor, campaign, Slot{Date: date}, form, true)
}

// Remove takes it away.
//
// Deprecated: use [Service.Clear].
func (s *Service) Remove(ctx context.Context, actor access.Actor, campaign *store.Campaign, date string) error {
	return s.Clear(ctx, actor, campaign, Slot{Date: date})
}

// Import reads a spreadsheet, and marks attempts again without asking.
//
// Deprecated: use [Service.ImportFile].
func (s *Service) Import(ctx context.Context, actor access.Actor, campaign *store.Campaign, file []byte, encoding string) error {
	_, err := s.ImportFile(ctx, actor, campaign, File{file, encoding, true})
	return err
}

// Latest returns the last task for everyone up to today, or an empty one.
//
// Deprecated: use [Service.Current].
func (s *Service) Latest(ctx context.Context, campaign *store.Campaign, today scoring.Day, entries []store.Entry) (Offer, error) {
	task, err := s.DB.Shared.LatestTask(ctx, campaign.ID, campaign.First, min(today, campaign.Last))
	if err != nil || IsEmpty(task) {
		return Offer{}, err
	}
	return s.offer(task, today, 0, entries), nil
}

// DaysSoFar returns the days up to today that have a task for everyone.
//
// Deprecated: use [Service.DaysOf].
func (s *Service) DaysSoFar(ctx context.Context, campaign *store.Campaign) ([]scoring.Day, error) {
	return s.DaysOf(ctx, campaign, store.Student{})
}
