package bulletin

import (
	"context"
	"fmt"
	"slices"

	"daka/services/boards/rankings"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/civil"
)

// grantedDays tells granted days from check-ins, which the boards count alike.
type grantedDays struct {
	view   rankings.View
	purged bool // they can no longer be told apart
	grants []model.DayGrant
	days   map[civil.Day]grantedDay
}

type grantedDay struct {
	own     rankings.Participants
	granted map[int64]int64 // by school
}

// grantedUpTo counts each day up to last that has had a grant. A reversed one counts too, since the boards may not show that yet.
func (s *Service) grantedUpTo(ctx context.Context, c *model.Campaign, view rankings.View, last civil.Day) (grantedDays, error) {
	g := grantedDays{view: view, purged: c.Purged(), days: map[civil.Day]grantedDay{}}
	grants, err := s.DB.DayGrants(ctx, c.ID)
	if err != nil {
		return g, fmt.Errorf("listing the granted days: %w", err)
	}
	for _, grant := range grants {
		if grant.Day < c.First || grant.Day > last {
			continue
		}
		if grant.CountsAt(view.Cutoff().StoredBefore) {
			g.grants = append(g.grants, grant)
		}
		if day, counted := g.days[grant.Day]; !counted && !g.purged {
			if day.own, day.granted, err = view.OwnAndGranted(ctx, grant.Day); err != nil {
				return g, err
			}
			g.days[grant.Day] = day
		}
	}
	return g, nil
}

// participants counts who checked in themselves.
func (g grantedDays) participants(ctx context.Context, period scoring.Period) (rankings.Participants, error) {
	if day, found := g.days[period.First]; found && period.Span == scoring.Daily {
		return day.own, nil
	}
	return g.view.Participants(ctx, period)
}

// ownCheckins returns the boards' daily counts, which start on first, without the granted days.
func (g grantedDays) ownCheckins(first civil.Day, daily []int64) []int64 {
	daily = slices.Clone(daily)
	for date, day := range g.days {
		daily[date-first] = day.own.Students
	}
	return daily
}

// bySchool counts the days that were granted in a period, and their total.
func (g grantedDays) bySchool(period scoring.Period) (schools map[int64]int64, total int64) {
	schools = map[int64]int64{}
	for date := period.First; date <= period.Last(); date++ {
		for school, students := range g.days[date].granted {
			schools[school] += students
			total += students
		}
	}
	return schools, total
}

func (g grantedDays) grantsIn(period scoring.Period) []model.DayGrant {
	return slices.DeleteFunc(slices.Clone(g.grants), func(grant model.DayGrant) bool {
		return grant.Day < period.First || grant.Day > period.Last()
	})
}

// mixedInto reports whether a period's figures include granted days.
func (g grantedDays) mixedInto(period scoring.Period) bool {
	return g.purged && len(g.grantsIn(period)) > 0
}

// leaveOut takes the schools and classes that were granted a day out of a period's recap, and reports whether there were any.
func (g grantedDays) leaveOut(recap *rankings.Recap, period scoring.Period) bool {
	if g.mixedInto(period) {
		recap.Schools, recap.Classes = nil, nil
		return true
	}
	schools, total := g.bySchool(period)
	recap.Schools = slices.DeleteFunc(recap.Schools, func(school rankings.GroupResult) bool { return schools[school.ID] > 0 })
	// Classes go by the grants' areas. Going by their children would show a child's class when that child's row changes.
	granted := classesGranted(g.grantsIn(period), recap.Classes)
	recap.Classes = slices.DeleteFunc(recap.Classes, func(class rankings.GroupResult) bool {
		only := granted[class.SchoolID]
		return schools[class.SchoolID] > 0 && (len(only) == 0 || slices.Contains(only, class.ID))
	})
	return total > 0
}

// classesGranted lists the classes that grants were for, by school. It omits a school whose other classes may have granted days too.
func classesGranted(grants []model.DayGrant, classes []rankings.GroupResult) map[int64][]int64 {
	granted, whole := map[int64][]int64{}, map[int64]bool{}
	for _, grant := range grants {
		if grant.SchoolID == 0 {
			return nil
		}
		granted[grant.SchoolID] = append(granted[grant.SchoolID], grant.ClassID)
		if !slices.ContainsFunc(classes, func(class rankings.GroupResult) bool { return class.ID == grant.ClassID }) {
			whole[grant.SchoolID] = true // it was for the school, or for a class that has been merged
		}
	}
	for school := range whole {
		delete(granted, school)
	}
	return granted
}
