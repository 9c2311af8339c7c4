// Package report summarises a campaign for its sponsor, a district or a school; start at Service.Report.
// A report names no child, hides figures that would single out a few children, and survives a purge.
package report

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/core/precompute"
	"daka/services/domain/model"
	"daka/services/domain/normalize"
	"daka/services/domain/privacy"
	"daka/services/platform/problem"
)

// Service makes reports.
type Service struct {
	*precompute.Service
	Catalog *campaigns.Catalog
}

func (s *Service) subject() precompute.Subject[figures] {
	return precompute.Subject[figures]{Service: s.Service, Name: "report", NeedsReadings: true, Find: s.count}
}

// PrepareWanted computes the figures that someone has asked for. A background job calls it.
func (s *Service) PrepareWanted(ctx context.Context) error { return s.subject().PrepareWanted(ctx) }

// Keep stores the figures of a campaign whose students are about to be purged.
func (s *Service) Keep(ctx context.Context, campaignID int64) error {
	return s.subject().Keep(ctx, campaignID)
}

// Scope is a school, or else a district, or else the whole campaign.
type Scope struct {
	District string
	School   model.School
}

func (s Scope) holds(candidate school) bool {
	if s.School.ID != 0 {
		return candidate.ID == s.School.ID
	}
	return s.District == "" || candidate.District == s.District
}

// Report is a scope's tables. There are none if it has too few students.
type Report struct {
	Scope
	precompute.Age
	Tables  []Table
	LeftOut int             // schools that are too small to be counted
	Earlier *model.Campaign // the campaign that the report is compared with
	Choices []model.School  // the schools whose reports the actor may ask for
}

// Report returns the report for the form's "district" or "school". Without either, it covers everything that the actor may see.
func (s *Service) Report(ctx context.Context, actor access.Actor, campaign *model.Campaign, form map[string]string) (r Report, err error) {
	if r.Choices, r.Scope, err = s.chooseScope(ctx, actor, campaign.ID, form); err != nil {
		return r, err
	}
	counted, age, err := s.subject().Latest(ctx, campaign)
	if err != nil {
		return r, err
	}
	r.Age = age
	if age.Missing() && campaign.Purged() {
		if r.Coming, err = s.DB.HasStudents(ctx, campaign.ID); err != nil {
			return r, fmt.Errorf("checking whether the purge has finished: %w", err)
		}
	}
	own := areaOf(counted, campaign, r.Scope)
	if own.enrolled() < privacy.SmallestMentioned(campaign) {
		return r, nil
	}
	r.Tables = own.tables()
	r.LeftOut = own.leftOut
	if campaign.CopiedFrom == 0 {
		return r, nil
	}
	err = s.compare(ctx, &r, own)
	return r, err
}

// compare adds a comparison with the campaign that this one was copied from. It finds a school there by any name that the school has had.
func (s *Service) compare(ctx context.Context, r *Report, own area) error {
	earlier, err := s.Catalog.ByID(ctx, own.campaign.CopiedFrom)
	if problem.Is(err, problem.NotFound) {
		return nil
	}
	if err != nil {
		return err
	}
	counted, age, err := s.subject().Latest(ctx, earlier)
	if err != nil {
		return err
	}
	r.Coming = r.Coming || age.Coming && age.Missing()
	if r.School.ID != 0 {
		names, err := s.DB.SchoolsByName(ctx, own.campaign.ID)
		if err != nil {
			return fmt.Errorf("loading the schools' names: %w", err)
		}
		counted.Schools = slices.DeleteFunc(counted.Schools, func(was school) bool {
			return names[normalize.Folded(was.Name)].ID != r.School.ID
		})
		for i := range counted.Schools {
			counted.Schools[i].ID = r.School.ID // the earlier campaign's schools have IDs of their own
		}
	}
	if before := areaOf(counted, earlier, r.Scope); before.enrolled() >= privacy.SmallestMentioned(earlier) {
		r.Earlier = earlier
		r.Tables = append(r.Tables, own.comparison(before))
	}
	return nil
}

// chooseScope returns the schools that the actor may choose from, and the scope that the form asks for.
func (s *Service) chooseScope(
	ctx context.Context, actor access.Actor, campaignID int64, form map[string]string,
) ([]model.School, Scope, error) {
	scope := Scope{District: actor.ObservedDistrict(campaignID)}
	schools, err := s.DB.Schools(ctx, campaignID)
	if err != nil {
		return nil, scope, fmt.Errorf("loading the schools: %w", err)
	}
	var widest model.Scope
	if scope.District == "" {
		if widest, err = actor.Require(access.Coordinator, campaignID); err != nil {
			return nil, scope, err
		}
	}
	schools = slices.DeleteFunc(schools, func(school model.School) bool {
		return scope.District != "" && school.District != scope.District || widest.SchoolID != 0 && school.ID != widest.SchoolID
	})
	asked := form["school"]
	if asked == "" && widest.SchoolID != 0 {
		asked = strconv.FormatInt(widest.SchoolID, 10)
	}
	switch district := form["district"]; {
	case asked != "":
		at := slices.IndexFunc(schools, func(school model.School) bool { return strconv.FormatInt(school.ID, 10) == asked })
		if at < 0 {
			return nil, scope, problem.New(problem.NotFound, "no_school")
		}
		scope = Scope{School: schools[at]}
	case district != "":
		if !slices.ContainsFunc(schools, func(school model.School) bool { return school.District == district }) {
			return nil, scope, problem.New(problem.NotFound, "no_district")
		}
		scope.District = district
	}
	return schools, scope, nil
}
