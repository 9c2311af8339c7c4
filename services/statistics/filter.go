package statistics

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"daka/services/access"
	"daka/services/input"
	"daka/services/privacy"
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
		observed, err := s.observed(ctx, campaign, district)
		var schools []store.School
		for _, school := range observed {
			schools = append(schools, store.School{ID: school.SchoolID, CampaignID: campaign.ID, Name: school.School, District: district})
		}
		return schools, err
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

// observed lists the schools whose figures a district's observer sees. The others are in no sum either, or it would give them away.
func (s *Service) observed(ctx context.Context, campaign *store.Campaign, district string) ([]store.Enrolment, error) {
	schools, err := s.DB.Enrolments(ctx, campaign.ID, 0)
	return slices.DeleteFunc(schools, func(school store.Enrolment) bool {
		return school.District != district || privacy.TooSmall(campaign, school.Enrolled)
	}), err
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
func (s *Service) schoolOfFigures(ctx context.Context, actor access.Actor, campaign *store.Campaign, chosen string) (store.School, error) {
	district := actor.Observed(campaign.ID)
	if district == "" {
		return s.school(ctx, actor, campaign.ID, chosen)
	}
	school, err := s.school(ctx, access.Operator(), campaign.ID, chosen)
	if err != nil || school.ID == 0 {
		return school, err
	}
	observed, err := s.observed(ctx, campaign, district)
	if err == nil && !slices.ContainsFunc(observed, func(other store.Enrolment) bool { return other.SchoolID == school.ID }) {
		return store.School{}, problem.New(problem.Forbidden, "forbidden")
	}
	return school, err
}

// rangeFilter reads from, to and school. It cuts the range to the campaign's days.
func (s *Service) rangeFilter(ctx context.Context, actor access.Actor, campaign *store.Campaign, form Form) (Filter, error) {
	school, err := s.schoolOfFigures(ctx, actor, campaign, form["school"])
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
