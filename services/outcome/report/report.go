// Package report sums a campaign up for its sponsor, a district or a school. A report names no child, and outlasts a purge.
package report

import (
	"context"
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

// PrepareWanted counts the figures that somebody is waiting for.
func (s *Service) PrepareWanted(ctx context.Context) error { return s.subject().PrepareWanted(ctx) }

// Keep stores the figures of a campaign that is about to lose its students.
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
	Earlier *model.Campaign // that it is compared with
	Choices []model.School  // of which the actor may ask for one
}

// Report returns the one that a form asks for by "district" or "school". Without either, it covers all that the actor may see.
func (s *Service) Report(ctx context.Context, actor access.Actor, campaign *model.Campaign, form map[string]string) (r Report, err error) {
	if r.Choices, r.Scope, err = s.choose(ctx, actor, campaign.ID, form); err != nil {
		return r, err
	}
	counted, age, err := s.subject().Latest(ctx, campaign)
	if err != nil {
		return r, err
	}
	if r.Age = age; age.Missing() && campaign.Purged() {
		r.Coming, err = s.DB.HasStudents(ctx, campaign.ID)
	}
	own := areaOf(counted, campaign, r.Scope)
	if err != nil || own.whole().Enrolled < privacy.SmallestMentioned(campaign) {
		return r, err
	}
	if r.Tables, r.LeftOut = own.tables(), own.leftOut; campaign.CopiedFrom == 0 {
		return r, nil
	}
	return r, s.compare(ctx, &r, own)
}

// compare finds a school in the earlier campaign by any name that it has had.
func (s *Service) compare(ctx context.Context, r *Report, own area) error {
	earlier, err := s.Catalog.ByID(ctx, own.campaign.CopiedFrom)
	if problem.Is(err, problem.NotFound) {
		return nil
	} else if err != nil {
		return err
	}
	counted, age, err := s.subject().Latest(ctx, earlier)
	if err != nil {
		return err
	}
	r.Coming = r.Coming || age.Coming && age.Missing()
	scope := r.Scope
	if scope.School.ID != 0 {
		names, err := s.DB.SchoolsByName(ctx, own.campaign.ID)
		if err != nil {
			return err
		}
		counted.Schools = slices.DeleteFunc(counted.Schools, func(was school) bool {
			return names[normalize.Folded(was.Name)].ID != r.School.ID
		})
		scope = Scope{}
	}
	if before := areaOf(counted, earlier, scope); before.whole().Enrolled >= privacy.SmallestMentioned(earlier) {
		r.Earlier, r.Tables = earlier, append(r.Tables, own.comparison(before))
	}
	return nil
}

func (s *Service) choose(ctx context.Context, actor access.Actor, campaignID int64, form map[string]string) ([]model.School, Scope, error) {
	scope, widest := Scope{District: actor.ObservedDistrict(campaignID)}, model.Scope{}
	schools, err := s.DB.Schools(ctx, campaignID)
	if err == nil && scope.District == "" {
		widest, err = actor.Require(access.Coordinator, campaignID)
	}
	if err != nil {
		return nil, scope, err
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
