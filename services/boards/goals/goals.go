// Package goals measures the progress of a class, its school and the city towards their shared goals. Start at Service.Of.
package goals

import (
	"context"
	"fmt"
	"time"

	"daka/services/boards/rankings"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/cache"
	"daka/services/platform/civil"
	"daka/services/storage/store"
)

const (
	// minutesLifetime is how long the sums of minutes read are cached.
	minutesLifetime = 20 * time.Second
	// pastLifetime is how long the sums up to an ended day are cached. They are slower to compute and hardly change.
	pastLifetime = 30 * time.Minute
	// heldLifetime is how soon the sums at the cut-off of daily or frozen boards follow a change to the roster. Nothing else moves them.
	heldLifetime  = 5 * time.Minute
	cachedClasses = 200_000
	cachedDays    = 10_000
)

type minutes = map[model.ClassOfSchool]int64

type campaignCutoff struct {
	campaignID int64
	cutoff     scoring.Cutoff
}

// counted changes whenever the sums at a cut-off may have.
type counted struct {
	roster       int64
	disqualified string
	settled      bool // no write from before the cut-off can still be on its way
}

// Service measures goals.
type Service struct {
	db      *store.DB
	now     func() time.Time
	minutes *cache.Cache[campaignCutoff, time.Time, minutes]
	held    *cache.Cache[campaignCutoff, counted, minutes]
	past    *cache.Cache[campaignDay, time.Time, int64]
}

// New returns the service.
func New(db *store.DB, now func() time.Time) *Service {
	size := func(sums minutes) int { return len(sums) }
	return &Service{
		db: db, now: now, minutes: cache.New[campaignCutoff, time.Time](cachedClasses, size),
		held: cache.New[campaignCutoff, counted](cachedClasses, size),
		past: cache.New[campaignDay, time.Time](cachedDays, func(int64) int { return 1 }),
	}
}

// Goal is one group's progress towards its target. It is zero if the group has no goal.
type Goal struct {
	Done, Target int64
	// Held says why the goal doesn't follow each check-in: model.PublishDaily or model.PublishFrozen. Otherwise it is empty.
	Held model.PublishingMode
}

// Percent is rounded down, so that only a goal that is reached has 100.
func (g Goal) Percent() int { return int(min(100, 100*g.Done/max(1, g.Target))) }

// Goals holds the three goals that one child contributes to.
type Goals struct {
	Class, School, City Goal
}

func heldBy(c *model.Campaign, now time.Time) model.PublishingMode {
	switch {
	case c.FrozenBy(now):
		return model.PublishFrozen
	case c.EffectivePublishing() == model.PublishDaily && c.Includes(c.Today(now)):
		return model.PublishDaily
	default:
		return ""
	}
}

// Of returns the goals of a class, of its school and of the city. They count up to the boards' cut-off.
func (s *Service) Of(ctx context.Context, c *model.Campaign, view rankings.View, class model.ClassOfSchool) (Goals, error) {
	if c.Goal.Measure == model.NoGoal || c.Goal.Measure == model.MinuteGoal && c.Purged() {
		return Goals{}, nil
	}
	ofClass, ofSchool, ofCity, err := view.GroupProgress(ctx, class)
	if err != nil {
		return Goals{}, err
	}
	goalOf := func(progress rankings.GroupProgress) Goal {
		return Goal{Done: progress.Checkins, Target: c.GoalOf(progress.Enrolled), Held: heldBy(c, s.now())}
	}
	goals := Goals{Class: goalOf(ofClass), School: goalOf(ofSchool), City: goalOf(ofCity)}
	goals.City.Target = c.CityGoal(ofCity.Enrolled)
	if c.Goal.Measure != model.MinuteGoal {
		return goals, nil
	}
	read, err := s.minutesRead(ctx, c)
	if err != nil {
		return Goals{}, fmt.Errorf("summing the minutes read: %w", err)
	}
	goals.Class.Done = read[class]
	goals.School.Done = read[model.ClassOfSchool{SchoolID: class.SchoolID}]
	goals.City.Done = read[model.ClassOfSchool{}]
	return goals, nil
}

func (s *Service) minutesRead(ctx context.Context, c *model.Campaign) (minutes, error) {
	now := s.now()
	cutoff, _ := c.PublishedCutoff(now)
	lifetime := heldLifetime
	if cutoff.Live() {
		lifetime = minutesLifetime
	}
	key := campaignCutoff{campaignID: c.ID, cutoff: cutoff}
	return s.minutes.AtOrBefore(ctx, key, now.Truncate(lifetime).UTC(), func(ctx context.Context) (minutes, error) {
		sum := func(ctx context.Context) (minutes, error) { return s.db.MinutesRead(ctx, c.ID, cutoff) }
		if cutoff.Live() {
			return sum(ctx)
		}
		disqualified, err := s.db.DisqualifiedMark(ctx, c.ID)
		if err != nil {
			return nil, err
		}
		settled := now.Sub(time.UnixMilli(cutoff.StoredBefore)) > time.Minute
		return s.held.At(ctx, key, counted{roster: c.RosterRevision, disqualified: disqualified, settled: settled}, sum)
	})
}

type campaignDay struct {
	campaignID int64
	day        civil.Day
}

// CityBy returns the city's goal as it stood at the end of day. The caller passes the check-ins made up to then.
func (s *Service) CityBy(ctx context.Context, c *model.Campaign, view rankings.View, day civil.Day, checkins int64) (Goal, error) {
	goals, err := s.Of(ctx, c, view, model.ClassOfSchool{})
	if err != nil {
		return Goal{}, err
	}
	if goals.City.Target != 0 && c.Goal.City == 0 {
		enrolled, err := view.EnrolledBy(ctx, day)
		if err != nil {
			return Goal{}, err
		}
		goals.City.Target = c.GoalOf(enrolled)
	}
	if goals.City.Target == 0 || c.Goal.Measure != model.MinuteGoal {
		return Goal{Done: checkins, Target: goals.City.Target}, nil
	}
	now := s.now()
	since := now.Truncate(pastLifetime).UTC()
	goals.City.Done, err = s.past.AtOrBefore(ctx, campaignDay{campaignID: c.ID, day: day}, since, func(ctx context.Context) (int64, error) {
		return s.db.MinutesReadBy(ctx, c, day, c.Nearest(c.Today(now)))
	})
	return goals.City, err
}
