// Package tasks keeps each day's task, and scores attempts at it.
package tasks

import (
	"context"
	"slices"
	"sync"
	"time"

	"daka/services/core/campaigns"
	"daka/services/core/ledger"
	"daka/services/domain/model"
	"daka/services/platform/cache"
	"daka/services/platform/civil"
	"daka/services/platform/secret"
	"daka/services/storage/store"
)

const cachedQuestions = 20_000

// Service keeps each day's task, and scores attempts at it.
type Service struct {
	DB      *store.DB
	Keys    *secret.Keys
	Catalog *campaigns.Catalog
	Editor  *campaigns.Editor
	Queue   *ledger.Queue
	Now     func() time.Time

	start   sync.Once
	cache   *cache.Cache[campaignDay, int64, []model.Task]
	hardest *cache.Cache[campaignDay, hardestVersion, Share]
}

// campaignDay without a day stands for the outlines of all the campaign's tasks.
type campaignDay struct {
	campaignID int64
	day        civil.Day
}

// cached spares students' requests the reading of whole pools. Each change of a task raises the campaign's revision.
func (s *Service) cached(ctx context.Context, key campaignDay) ([]model.Task, error) {
	s.start.Do(func() {
		s.hardest = cache.New[campaignDay, hardestVersion](cachedQuestions, func(Share) int { return 1 })
		s.cache = cache.New[campaignDay, int64](cachedQuestions, func(tasks []model.Task) (size int) {
			for _, task := range tasks {
				size += 1 + len(task.Questions)
			}
			return size
		})
	})
	campaign, err := s.Catalog.ByID(ctx, key.campaignID)
	if err != nil {
		return nil, err
	}
	return s.cache.At(ctx, key, campaign.Revision, func(ctx context.Context) ([]model.Task, error) {
		if key.day == 0 {
			outlines, err := s.DB.TaskOutlines(ctx, campaign.ID, campaign.First, campaign.Last)
			tasks := make([]model.Task, len(outlines))
			for i, outline := range outlines {
				tasks[i] = model.Task{Day: outline.Day, Division: outline.Division}
			}
			return tasks, err
		}
		return storedOn(ctx, s.DB.Queries, campaign, key.day)
	})
}

// storedOn returns a day's tasks. A day outside the campaign has none.
func storedOn(ctx context.Context, q store.Queries, campaign *model.Campaign, day civil.Day) ([]model.Task, error) {
	if !campaign.Includes(day) {
		return nil, nil
	}
	return readDay(ctx, q, campaign.ID, day)
}

// readDay returns a day's tasks, even the hidden ones, with an id for every question.
func readDay(ctx context.Context, q store.Queries, campaignID int64, day civil.Day) ([]model.Task, error) {
	tasks, err := q.Tasks(ctx, campaignID, day, day)
	for _, task := range tasks {
		identify(task.Questions)
	}
	return tasks, err
}

func divisionOf(campaign *model.Campaign, student model.Student) string {
	return campaign.Divisions.Name(campaign.Divisions.Of(student.Grade))
}

// ownOf returns a division's own among a day's tasks, or else an empty one for it.
func ownOf(tasks []model.Task, day civil.Day, division string) (task model.Task, found bool) {
	if at := slices.IndexFunc(tasks, func(t model.Task) bool { return t.Division == division }); at >= 0 {
		return tasks[at], true
	}
	return model.Task{Day: day, Division: division, Credits: defaultCredits, Attempts: defaultAttempts}, false
}

// taskFor returns what a division gets on a day: its own task, or else everyone's, or else an empty one.
func (s *Service) taskFor(ctx context.Context, campaign *model.Campaign, division string, day civil.Day) (model.Task, error) {
	tasks, err := s.cached(ctx, campaignDay{campaignID: campaign.ID, day: day})
	task, found := ownOf(tasks, day, division)
	if !found {
		task, _ = ownOf(tasks, day, "")
	}
	return task, err
}

// DaysOf returns the days up to today on which a student has a task, the latest first.
func (s *Service) DaysOf(ctx context.Context, campaign *model.Campaign, student model.Student) (days []civil.Day, err error) {
	outlines, err := s.cached(ctx, campaignDay{campaignID: campaign.ID})
	division, today := divisionOf(campaign, student), campaign.Today(s.Now())
	for _, task := range slices.Backward(outlines) {
		if task.Day <= today && (task.Division == "" || task.Division == division) {
			days = append(days, task.Day)
		}
	}
	return slices.Compact(days), err
}

// Due reports whether only the task can check a student in on a day. Without a task, the button still does.
func (s *Service) Due(ctx context.Context, campaign *model.Campaign, student model.Student, day civil.Day) (bool, error) {
	if campaign.CheckingIn != model.ByTask {
		return false, nil
	}
	task, err := s.taskFor(ctx, campaign, divisionOf(campaign, student), day)
	return !IsEmpty(task), err
}
