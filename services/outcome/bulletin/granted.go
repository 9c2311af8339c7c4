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
	view      rankings.View
	grants    []model.DayGrant
	days      map[civil.Day]map[int64]int64 // by school
	total     int64
	districts map[int64]string // of each school, if there is a grant
}

// grantedUpTo counts the days that were granted up to last.
func (s *Service) grantedUpTo(ctx context.Context, c *model.Campaign, view rankings.View, last civil.Day) (grantedDays, error) {
	g := grantedDays{view: view, days: map[civil.Day]map[int64]int64{}, districts: map[int64]string{}}
	grants, err := s.DB.DayGrants(ctx, c.ID)
	if err != nil {
		return g, fmt.Errorf("listing the granted days: %w", err)
	}
	if len(grants) == 0 {
		return g, nil
	}
	g.grants = slices.DeleteFunc(grants, func(grant model.DayGrant) bool { return !grant.CountsAt(view.Cutoff().StoredBefore) })
	for day := c.First; day <= last; day++ {
		if _, g.days[day], err = view.OwnAndGranted(ctx, day); err != nil {
			return g, err
		}
		for _, students := range g.days[day] {
			g.total += students
		}
	}
	schools, err := s.DB.Schools(ctx, c.ID)
	if err != nil {
		return g, fmt.Errorf("listing the schools: %w", err)
	}
	for _, school := range schools {
		g.districts[school.ID] = school.District
	}
	return g, nil
}

// participants counts who checked in themselves.
func (g grantedDays) participants(ctx context.Context, period scoring.Period) (rankings.Participants, error) {
	if period.Span != scoring.Daily {
		return g.view.Participants(ctx, period)
	}
	own, _, err := g.view.OwnAndGranted(ctx, period.First)
	return own, err
}

// bySchool counts the days that were granted in a period, and their total.
func (g grantedDays) bySchool(period scoring.Period) (schools map[int64]int64, total int64) {
	schools = map[int64]int64{}
	for date := period.First; date <= period.Last(); date++ {
		for school, students := range g.days[date] {
			schools[school] += students
			total += students
		}
	}
	return schools, total
}

// leaveOut takes the schools and classes that were granted a day out of a period's recap, and reports whether there were any.
func (g grantedDays) leaveOut(recap *rankings.Recap, period scoring.Period) bool {
	schools, total := g.bySchool(period)
	recap.Schools = slices.DeleteFunc(recap.Schools, func(school rankings.GroupResult) bool { return schools[school.ID] > 0 })
	// Classes go by the grants' areas. Going by their children would show a child's class when that child's row changes.
	granted := map[int64][]int64{}
	for school, days := range schools {
		granted[school] = g.classesGranted(period, school, days, recap.Classes)
	}
	recap.Classes = slices.DeleteFunc(recap.Classes, func(class rankings.GroupResult) bool {
		only := granted[class.SchoolID]
		return schools[class.SchoolID] > 0 && (len(only) == 0 || slices.Contains(only, class.ID))
	})
	return total > 0
}

// classesGranted lists the classes of a school that a period's grants were for, or none if its other classes may have granted days too.
func (g grantedDays) classesGranted(period scoring.Period, school, days int64, classes []rankings.GroupResult) (only []int64) {
	for _, grant := range g.grants {
		elsewhere := grant.District != "" && grant.District != g.districts[school] || grant.SchoolID != 0 && grant.SchoolID != school
		if grant.Day < period.First || grant.Day > period.Last() || elsewhere {
			continue
		}
		if !slices.ContainsFunc(classes, func(class rankings.GroupResult) bool { return class.ID == grant.ClassID }) {
			return nil // it was for more than a class, or for a class that has been merged
		}
		only, days = append(only, grant.ClassID), days-grant.Students
	}
	if days > 0 { // the school has left a district that had a grant, or has taken in children who had one
		return nil
	}
	return only
}
