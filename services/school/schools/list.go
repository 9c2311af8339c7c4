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

// Choices lists the schools that the actor may choose from: all for an administrator or an editor, a district's for its observer, and
// otherwise their own.
func (s *Service) Choices(ctx context.Context, actor access.Actor, campaignID int64) ([]model.School, error) {
	schools, err := s.DB.Schools(ctx, campaignID)
	if err != nil {
		return nil, fmt.Errorf("listing the schools: %w", err)
	}
	if actor.RequireCampaignRole(model.Editor, campaignID) == nil {
		return schools, nil
	}
	if district := actor.ObservedDistrict(campaignID); district != "" {
		return slices.DeleteFunc(schools, func(school model.School) bool { return school.District != district }), nil
	}
	scope, err := actor.Require(access.Teacher, campaignID)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(schools, func(school model.School) bool { return school.ID != scope.SchoolID }), nil
}

// Find returns a school to any of its staff.
func (s *Service) Find(ctx context.Context, actor access.Actor, campaignID, id int64) (model.School, error) {
	return actor.School(ctx, s.DB.Queries, access.Teacher, campaignID, id)
}
