package statistics

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/services/platform/civil"
	"daka/services/platform/input"
	"daka/services/platform/problem"
)

// Form holds a filter as it was typed: from, to, day and school. Each may be empty.
type Form = map[string]string

// Filter says whose check-ins are counted, and on which days.
type Filter struct {
	From, To civil.Day    // both included, and within the campaign
	School   model.School // zero for the whole campaign
	District string       // set for a district's observer, and limits every figure to that district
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
func (s *Service) Schools(ctx context.Context, actor access.Actor, campaign *model.Campaign) ([]model.School, error) {
	if district := actor.ObservedDistrict(campaign.ID); district != "" {
		observed, err := actor.ObservedSchools(ctx, s.DB.Queries, campaign)
		if err != nil {
			return nil, err
		}
		var schools []model.School
		for _, school := range observed {
			schools = append(schools, model.School{ID: school.SchoolID, CampaignID: campaign.ID, Name: school.School, District: district})
		}
		return schools, nil
	}
	scope, err := actor.Require(access.Coordinator, campaign.ID)
	if err != nil {
		return nil, err
	}
	if scope.SchoolID == 0 {
		return s.DB.Schools(ctx, campaign.ID)
	}
	school, err := s.DB.School(ctx, scope.SchoolID)
	return []model.School{school}, err
}

// school returns the chosen school. Without a choice it returns the actor's own school, or zero if the actor may see all.
func (s *Service) school(ctx context.Context, actor access.Actor, campaignID int64, chosen string) (model.School, error) {
	scope, err := actor.Require(access.Coordinator, campaignID)
	if err != nil {
		return model.School{}, err
	}
	if chosen == "" && scope.SchoolID == 0 {
		return model.School{}, nil
	}
	id := scope.SchoolID
	if chosen != "" {
		if id, err = strconv.ParseInt(chosen, 10, 64); err != nil {
			return model.School{}, problem.New(problem.NotFound, "no_school")
		}
	}
	return actor.School(ctx, s.DB.Queries, access.Coordinator, campaignID, id)
}

// schoolOfFigures is like school, but also admits district observers. Use it only for figures that name no child.
func (s *Service) schoolOfFigures(ctx context.Context, actor access.Actor, campaign *model.Campaign, chosen string) (model.School, error) {
	if actor.ObservedDistrict(campaign.ID) == "" {
		return s.school(ctx, actor, campaign.ID, chosen)
	}
	school, err := s.school(ctx, access.Operator(), campaign.ID, chosen)
	if err != nil {
		return model.School{}, err
	}
	if school.ID == 0 {
		return school, nil
	}
	observed, err := actor.ObservedSchools(ctx, s.DB.Queries, campaign)
	if err != nil {
		return model.School{}, err
	}
	if !slices.ContainsFunc(observed, func(other model.Enrolment) bool { return other.SchoolID == school.ID }) {
		return model.School{}, problem.New(problem.Forbidden, "forbidden")
	}
	return school, nil
}

// rangeFilter parses the fields from, to and school. It clamps the range to the campaign's days.
func (s *Service) rangeFilter(ctx context.Context, actor access.Actor, campaign *model.Campaign, form Form) (Filter, error) {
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
	return Filter{
		From: campaign.Nearest(from), To: campaign.Nearest(to), School: school, District: actor.ObservedDistrict(campaign.ID),
	}, check.Problems.Err()
}

// dayFilter parses the fields day and school.
func (s *Service) dayFilter(ctx context.Context, actor access.Actor, campaign *model.Campaign, form Form) (Filter, error) {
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

func dayOr(check *input.Checker, form Form, field string, fallback civil.Day) civil.Day {
	if form[field] == "" {
		return fallback
	}
	return check.Day(field, form[field])
}

func failOutside(check *input.Checker, field string, campaign *model.Campaign) {
	check.Fail(field, "statistics_outside", "First", campaign.First.String(), "Last", campaign.Last.String())
}
