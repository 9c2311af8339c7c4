package rosters

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/services/domain/normalize"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

// Reach is the part of a roster that a staff member may import and export: their model.Scope, with the school's name.
type Reach struct {
	School  string   // "" for every school
	Classes []string // nil for every class
	scope   model.Scope
}

// ReachOf returns an actor's reach in a campaign.
func (s *Service) ReachOf(ctx context.Context, actor access.Actor, campaignID int64) (Reach, error) {
	scope, err := actor.Require(access.Teacher, campaignID)
	if err != nil {
		return Reach{}, err
	}
	if scope.SchoolID == 0 {
		return Reach{scope: scope}, nil
	}
	school, err := s.DB.School(ctx, scope.SchoolID)
	if err != nil {
		return Reach{}, err
	}
	return Reach{School: school.Name, Classes: scope.Classes, scope: scope}, nil
}

// OnlyClass returns the class of a teacher who has just one.
func (r Reach) OnlyClass() string {
	if len(r.Classes) == 1 {
		return r.Classes[0]
	}
	return ""
}

func (r Reach) eachStudent(ctx context.Context, q store.Queries, visit func(model.Student) error) error {
	if r.scope.SchoolID == 0 {
		return q.EachStudent(ctx, r.scope.CampaignID, visit)
	}
	students, err := q.StudentsOfSchool(ctx, r.scope.SchoolID)
	if err != nil {
		return err
	}
	for _, student := range students {
		if !r.scope.Holds(student.SchoolID, student.Class) {
			continue
		}
		if err := visit(student); err != nil {
			return err
		}
	}
	return nil
}

// refuseOutside returns a problem if a class is outside the reach, or nil.
func (r Reach) refuseOutside(at place) *problem.Problem {
	switch {
	case r.School != "" && at.school != r.School:
		return problem.New(problem.Invalid, "roster_other_school", "Value", at.school, "School", r.School)
	case r.Classes != nil && !slices.Contains(r.Classes, at.class):
		return problem.New(problem.Invalid, "roster_other_class", "Value", cmp.Or(at.class, "—"), "Choices", strings.Join(r.Classes, ", "))
	default:
		return nil
	}
}

// ownClass returns the teacher's class that a label means, if exactly one fits when spelling and a missing grade are ignored.
func (r Reach) ownClass(label string) (string, bool) {
	read := normalize.ParseClass(label)
	fitting := filter(r.Classes, func(own string) bool {
		class := normalize.ParseClass(own)
		return class == read || read.Grade == 0 && label != "" && class.Number == read.Number && class.Rest == read.Rest
	})
	if len(fitting) != 1 || slices.Contains(r.Classes, label) {
		return "", false
	}
	return fitting[0], true
}
