package schools

import (
	"context"
	"fmt"
	"slices"

	"daka/services/core/access"
	"daka/services/core/enrolment"
	"daka/services/domain/model"
)

// Listed is a school with the size of its roster.
type Listed struct {
	model.School
	Students int64
}

// List returns a page of the schools whose name or district contains text.
func (s *Service) List(ctx context.Context, actor access.Actor, campaignID int64, text string, page int) (model.Paged[Listed], error) {
	if err := actor.RequireAdministrator(); err != nil {
		return model.Paged[Listed]{}, err
	}
	schools, err := s.DB.Schools(ctx, campaignID)
	if err != nil {
		return model.Paged[Listed]{}, err
	}
	found := model.PageOf(enrolment.SchoolsMatching(schools, text), page)
	listed := make([]Listed, len(found.Items))
	for i, school := range found.Items {
		students, err := s.DB.SchoolHeadcount(ctx, school.ID)
		if err != nil {
			return model.Paged[Listed]{}, fmt.Errorf("counting the students: %w", err)
		}
		listed[i] = Listed{School: school, Students: students}
	}
	return model.Paged[Listed]{Items: listed, Number: found.Number, More: found.More}, nil
}

// Profile is what a school's own page shows.
type Profile struct {
	Listed
	Classes []string
	Others  []model.School // the schools that it could be merged into; only for administrators
}

// Profile describes a school to its coordinator or to an administrator.
func (s *Service) Profile(ctx context.Context, actor access.Actor, campaignID, id int64) (profile Profile, err error) {
	if profile.School, err = actor.School(ctx, s.DB.Queries, access.Coordinator, campaignID, id); err != nil {
		return profile, err
	}
	if profile.Students, err = s.DB.SchoolHeadcount(ctx, id); err != nil {
		return profile, err
	}
	if profile.Classes, err = s.DB.KnownClasses(ctx, id); err != nil {
		return profile, err
	}
	if !actor.Administrator {
		return profile, nil
	}
	schools, err := s.DB.Schools(ctx, campaignID)
	if err != nil {
		return profile, err
	}
	profile.Others = slices.DeleteFunc(schools, func(other model.School) bool { return other.ID == id })
	return profile, nil
}

// Names lists a campaign's schools, for an editor or an administrator to choose from.
func (s *Service) Names(ctx context.Context, actor access.Actor, campaignID int64) ([]model.School, error) {
	if err := actor.RequireCampaignRole(model.Editor, campaignID); err != nil {
		return nil, err
	}
	return s.DB.Schools(ctx, campaignID)
}
