package today

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"

	"daka/services/boards/rankings"
	"daka/services/domain/model"
	"daka/services/platform/civil"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

// daysAtOnce leaves most of the database's connections to families.
const daysAtOnce = 2

// bySchool counts check-ins by school ID.
type bySchool = map[int64]int64

// dayCount is one day's check-ins, or nothing if the boards that hold them don't answer.
type dayCount struct {
	whole   bySchool
	byNow   bySchool // only for yesterday
	delayed bool
}

type campaignDay struct {
	campaignID int64
	day        civil.Day
}

type dayVersion struct {
	roster int64
	mark   store.DayMark
}

// countSchools fills t in for a viewer who isn't in one school.
func (s *Service) countSchools(ctx context.Context, v viewer, t *Turnout) error {
	schools, err := v.ObservedSchools(ctx, s.db.Queries, v.campaign)
	if err != nil {
		return err
	}
	days, err := s.countDays(ctx, v, t)
	if err != nil {
		return err
	}
	t.Delayed = slices.ContainsFunc(days, func(day dayCount) bool { return day.delayed })
	for _, school := range schools {
		t.Enrolled += school.Enrolled
		for i, day := range days {
			t.PerDay[i] += day.whole[school.SchoolID]
			t.YesterdayByNow += day.byNow[school.SchoolID]
		}
		if school.Enrolled == 0 || !v.holds(model.Observer) {
			continue
		}
		if days[len(days)-1].whole[school.SchoolID] == 0 {
			t.SchoolsToGo++
		}
		heard := slices.ContainsFunc(days[t.SilentSince-t.First:], func(day dayCount) bool { return day.whole[school.SchoolID] > 0 })
		if !heard {
			t.Silent = append(t.Silent, Group{SchoolID: school.SchoolID, Name: school.School, Enrolled: school.Enrolled})
		}
	}
	slices.SortStableFunc(t.Silent, func(a, b Group) int { return cmp.Compare(b.Enrolled, a.Enrolled) })
	return nil
}

// countDays counts each day of t. The latest come from the ledger, so they need no boards.
func (s *Service) countDays(ctx context.Context, v viewer, t *Turnout) ([]dayCount, error) {
	granted, err := s.db.GrantedDays(ctx, v.campaign.ID) // the boards count these as check-ins
	if err != nil {
		return nil, fmt.Errorf("listing the granted days: %w", err)
	}
	view, unavailable := s.rankings.View(ctx, v.campaign)
	count := func(day civil.Day) (dayCount, error) {
		switch {
		case day >= v.today()-1:
			return s.countInLedger(ctx, v, day)
		case day >= t.SilentSince:
			return s.countEarlierInLedger(ctx, v, day)
		case unavailable != nil:
			return dayCount{}, unavailable
		case day > view.LastEnded(), v.campaign.Excuses(day), slices.Contains(granted, day):
			return s.countEarlierInLedger(ctx, v, day)
		default:
			return s.countOnBoards(ctx, v, view, day)
		}
	}
	days := make([]dayCount, len(t.PerDay))
	var group errgroup.Group
	group.SetLimit(daysAtOnce)
	for i := range slices.Backward(days) { // the latest take longest
		group.Go(func() (err error) {
			day := t.First + civil.Day(i)
			if days[i], err = count(day); problem.Is(err, problem.Unavailable) {
				days[i] = dayCount{delayed: true}
			} else if err != nil {
				return fmt.Errorf("counting the check-ins of %s: %w", day, err)
			}
			return nil
		})
	}
	return days, group.Wait()
}

// countOnBoards takes an ended day from the boards, and adds what a freeze or daily publishing keeps off them.
func (s *Service) countOnBoards(ctx context.Context, v viewer, view rankings.View, day civil.Day) (dayCount, error) {
	shown, err := view.CheckinsBySchool(ctx, day)
	if err != nil || view.Cutoff().Live() {
		return dayCount{whole: shown}, err
	}
	whole, err := s.db.CheckinsSince(ctx, v.campaign.ID, day, view.Cutoff().StoredBefore)
	if err != nil {
		return dayCount{}, err
	}
	for school, count := range shown {
		whole[school] += count
	}
	return dayCount{whole: whole}, nil
}

// countEarlierInLedger is countInLedger for a day before yesterday, which seldom changes.
func (s *Service) countEarlierInLedger(ctx context.Context, v viewer, day civil.Day) (dayCount, error) {
	mark, err := s.db.DayMark(ctx, v.campaign.ID, day)
	if err != nil {
		return dayCount{}, err
	}
	key, version := campaignDay{campaignID: v.campaign.ID, day: day}, dayVersion{roster: v.campaign.RosterRevision, mark: mark}
	whole, err := s.earlierDays.At(ctx, key, version, func(ctx context.Context) (bySchool, error) {
		count, err := s.countInLedger(ctx, v, day)
		return count.whole, err
	})
	return dayCount{whole: whole}, err
}

func (s *Service) countInLedger(ctx context.Context, v viewer, day civil.Day) (dayCount, error) {
	early, late, err := s.db.CheckedInAround(ctx, v.campaign.ID, day, v.thisHourYesterday())
	if err != nil {
		return dayCount{}, err
	}
	seats, err := s.seatings.At(ctx, v.campaign.ID, v.campaign.RosterRevision, func(ctx context.Context) (seating, error) {
		seats := seating{}
		return seats, s.db.EachSchoolsStudents(ctx, v.campaign.ID, seats.add)
	})
	if err != nil {
		return dayCount{}, err
	}
	count := dayCount{whole: bySchool{}}
	seats.count(count.whole, early)
	if day == v.today()-1 {
		count.byNow = maps.Clone(count.whole)
	}
	seats.count(count.whole, late)
	return count, nil
}
