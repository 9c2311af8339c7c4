// Package tasks stores each day's task, marks attempts at it, and regrades them when staff correct an answer.
// For students, start at Service.Show and Service.Attempt; for staff, at Service.Set and Service.ImportFile.
package tasks

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"daka/services/core/campaigns"
	"daka/services/core/ledger"
	"daka/services/core/precompute"
	"daka/services/domain/model"
	"daka/services/platform/cache"
	"daka/services/platform/civil"
	"daka/services/platform/secret"
	"daka/services/storage/store"
)

const cachedQuestions = 20_000

// Service manages tasks and marks attempts.
type Service struct {
	DB      *store.DB
	Keys    *secret.Keys
	Catalog *campaigns.Catalog
	Editor  *campaigns.Editor
	Queue   ledger.Appender
	Now     func() time.Time

	Precompute *precompute.Service
	bank       bankCaches

	rehearsal *Rehearsal // nil, unless Rehearsing made this Service

	coming  comingCaches
	start   sync.Once
	cache   *cache.Cache[campaignDay, int64, []model.Task]
	hardest *cache.Cache[hardestKey, hardestVersion, Share]
}

// campaignDay is a cache key. With a zero day, it stands for the outlines of all the campaign's tasks.
type campaignDay struct {
	campaignID int64
	day        civil.Day
}

// cached returns a day's tasks from the cache, so that students' requests don't read whole pools.
// The cache is keyed by the campaign's revision, which every change to a task raises.
func (s *Service) cached(ctx context.Context, key campaignDay) ([]model.Task, error) {
	if s.rehearsal != nil {
		return s.rehearsal.tasks(ctx, key)
	}
	s.start.Do(func() {
		s.hardest = cache.New[hardestKey, hardestVersion](cachedQuestions, func(Share) int { return 1 })
		s.cache = cache.New[campaignDay, int64](cachedQuestions, func(tasks []model.Task) (size int) {
			for _, task := range tasks {
				size += 1 + min(len(task.Questions), MaxPool) // a huge share of the bank must still fit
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
			outlines, err := s.DB.TaskSlots(ctx, campaign.ID, campaign.First, campaign.Last)
			if err != nil {
				return nil, fmt.Errorf("loading the task outlines: %w", err)
			}
			tasks := make([]model.Task, len(outlines))
			for i, outline := range outlines {
				tasks[i] = model.Task{Day: outline.Day, Division: outline.Division}
			}
			return tasks, nil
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

// readOwn is readDay without the bank's questions: the tasks as staff wrote them.
func readOwn(ctx context.Context, q store.Queries, campaignID int64, day civil.Day) ([]model.Task, error) {
	tasks, err := q.Tasks(ctx, campaignID, day, day)
	if err != nil {
		return nil, fmt.Errorf("loading the day's tasks: %w", err)
	}
	for _, task := range tasks {
		assignIDs(task.Questions)
	}
	return tasks, nil
}

func divisionOf(campaign *model.Campaign, student model.Student) string {
	return campaign.Divisions.Name(campaign.Divisions.Of(student.Grade))
}

// ownTask returns a division's own task among a day's tasks, or else an empty task with the default settings.
func ownTask(tasks []model.Task, day civil.Day, division string) (task model.Task, found bool) {
	if at := slices.IndexFunc(tasks, func(t model.Task) bool { return t.Division == division }); at >= 0 {
		return tasks[at], true
	}
	return model.Task{Day: day, Division: division, Credits: defaultCredits, Attempts: defaultAttempts}, false
}

// taskFor returns what a division gets on a day: its own task, or else everyone's, or else an empty one.
func (s *Service) taskFor(ctx context.Context, campaign *model.Campaign, division string, day civil.Day) (model.Task, error) {
	tasks, err := s.cached(ctx, campaignDay{campaignID: campaign.ID, day: day})
	if err != nil {
		return model.Task{}, err
	}
	return taskOf(tasks, day, division), nil
}

// DaysOf returns the days up to today on which a student has a task, the latest first.
func (s *Service) DaysOf(ctx context.Context, campaign *model.Campaign, student model.Student) (days []civil.Day, err error) {
	outlines, err := s.cached(ctx, campaignDay{campaignID: campaign.ID})
	if err != nil {
		return nil, err
	}
	division, today := divisionOf(campaign, student), campaign.Today(s.Now())
	for _, task := range slices.Backward(outlines) {
		if task.Day <= today && (task.Division == "" || task.Division == division) {
			days = append(days, task.Day)
		}
	}
	return slices.Compact(days), nil
}

// Due reports whether a student must do the task to check in on a day. On a day without a task, the button still works.
func (s *Service) Due(ctx context.Context, campaign *model.Campaign, student model.Student, day civil.Day) (bool, error) {
	if campaign.CheckingIn != model.ByTask {
		return false, nil
	}
	task, err := s.taskFor(ctx, campaign, divisionOf(campaign, student), day)
	if err != nil {
		return false, err
	}
	return !IsEmpty(task), nil
}
