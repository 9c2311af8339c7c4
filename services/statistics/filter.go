package statistics

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"daka/services/access"
	"daka/services/input"
	"daka/services/problem"
	"daka/services/scoring"
	"daka/services/store"
)

// Form holds a filter as it was typed: from, to, day and school. Each may be empty.
type Form = map[string]string

// Filter says whose check-ins are counted, and on which days.
type Filter struct {
	From, To scoring.Day  // both included, and within the campaign
	School   store.School // zero for the whole campaign
	District string       // an observer's, to which all is limited
}

// String describes the filter for the audit log.
func (f Filter) String() string {
	days := f.From.String()
	if f.To != f.From {
		days = fmt.Sprint(f.From, " – ", f.To)
	}
	if f.School.ID == 0 {
		return strings.TrimSpace(days + " " + f.District)
	}
	return days + " " + f.School.Name
}

// Schools lists the schools that the actor may filter by.
func (s *Service) Schools(ctx context.Context, actor access.Actor, campaign *store.Campaign) ([]store.School, error) {
	if district := actor.Observed(campaign.ID); district != "" {
		schools, err := s.DB.Schools(ctx, campaign.ID)
		return slices.DeleteFunc(schools, func(school store.School) bool { return school.District != district }), err
	}
	scope, err := actor.Require(access.Coordinator, campaign.ID)
	if err != nil {
		return nil, err
	}
	if scope.SchoolID == 0 {
		return s.DB.Schools(ctx, campaign.ID)
	}
	school, err := s.DB.School(ctx, scope.SchoolID)
	return []store.School{school}, err
}

// school returns the chosen school. Without a choice, that is all that the actor may see.
func (s *Service) school(ctx context.Context, actor access.Actor, campaignID int64, chosen string) (store.School, error) {
	scope, err := actor.Require(access.Coordinator, campaignID)
	if err != nil || chosen == "" && scope.SchoolID == 0 {
		return store.School{}, err
	}
	id := scope.SchoolID
	if chosen != "" {
		if id, err = strconv.ParseInt(chosen, 10, 64); err != nil {
			return store.School{}, problem.New(problem.NotFound, "no_school")
		}
	}
	return actor.School(ctx, s.DB.Queries, access.Coordinator, campaignID, id)
}

// schoolOfFigures is school for what names no child, and so is open to the district's observers too.
func (s *Service) schoolOfFigures(ctx context.Context, actor access.Actor, campaignID int64, chosen string) (store.School, error) {
	district := actor.Observed(campaignID)
	if district == "" {
		return s.school(ctx, actor, campaignID, chosen)
	}
	school, err := s.school(ctx, access.Operator(), campaignID, chosen)
	if err == nil && school.ID != 0 && school.District != district {
		return store.School{}, problem.New(problem.Forbidden, "forbidden")
	}
	return school, err
}

// rangeFilter reads from, to and school. It cuts the range to the campaign's days.
func (s *Service) rangeFilter(ctx context.Context, actor access.Actor, campaign *store.Campaign, form Form) (Filter, error) {
	school, err := s.schoolOfFigures(ctx, actor, campaign.ID, form["school"])
	if err != nil {
		return Filter{}, err
	}
	var check input.Checker
	from := dayOr(&check, form, "from", campaign.First)
	to := dayOr(&check, form, "to", max(from, campaign.Nearest(campaign.Today(s.Now()))))
	switch {
	case len(check.Problems) > 0:
	case from > campaign.Last:
		failOutside(&check, "from", campaign)
	case to < campaign.First:
		failOutside(&check, "to", campaign)
	case to < from:
		check.Fail("to", "end_before_start")
	}
	return Filter{campaign.Nearest(from), campaign.Nearest(to), school, actor.Observed(campaign.ID)}, check.Problems.Err()
}

// dayFilter reads day and school.
func (s *Service) dayFilter(ctx context.Context, actor access.Actor, campaign *store.Campaign, form Form) (Filter, error) {
	school, err := s.school(ctx, actor, campaign.ID, form["school"])
	if err != nil {
		return Filter{}, err
	}
	var check input.Checker
	day := dayOr(&check, form, "day", campaign.Nearest(campaign.Today(s.Now())))
	if len(check.Problems) == 0 && !campaign.Includes(day) {
		failOutside(&check, "day", campaign)
	}
	return Filter{From: day, To: day, School: school}, check.Problems.Err()
}

func dayOr(check *input.Checker, form Form, field string, fallback scoring.Day) scoring.Day {
	if form[field] == "" {
		return fallback
	}
	return check.Day(field, form[field])
}

func failOutside(check *input.Checker, field string, campaign *store.Campaign) {
	check.Fail(field, "statistics_outside", "First", campaign.First.String(), "Last", campaign.Last.String())
}
