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

// Reach is the part of a roster that someone may import and export, by name.
type Reach struct {
	School  string   // "" for every school
	Classes []string // nil for every class
	scope   model.Scope
}

// ReachOf returns an actor's reach in a campaign.
func (s *Service) ReachOf(ctx context.Context, actor access.Actor, campaignID int64) (Reach, error) {
	scope, err := actor.Require(access.Teacher, campaignID)
	if err != nil || scope.SchoolID == 0 {
		return Reach{scope: scope}, err
	}
	school, err := s.DB.School(ctx, scope.SchoolID)
	return Reach{School: school.Name, Classes: scope.Classes, scope: scope}, err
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
	for _, student := range students {
		if err == nil && r.scope.Holds(student.SchoolID, student.Class) {
			err = visit(student)
		}
	}
	return err
}

// admit refuses a place outside the reach.
func (r Reach) admit(at place) *problem.Problem {
	switch {
	case r.School != "" && at.school != r.School:
		return problem.New(problem.Invalid, "roster_other_school", "Value", at.school, "School", r.School)
	case r.Classes != nil && !slices.Contains(r.Classes, at.class):
		return problem.New(problem.Invalid, "roster_other_class", "Value", cmp.Or(at.class, "—"), "Choices", strings.Join(r.Classes, ", "))
	default:
		return nil
	}
}

// ownClass returns the one class of a teacher's that a label can mean, though it lacks the grade or is spelt as a twin is.
func (r Reach) ownClass(label string) (string, bool) {
	read := normalize.ParseClass(label)
	fitting := those(r.Classes, func(own string) bool {
		class := normalize.ParseClass(own)
		return class == read || read.Grade == 0 && label != "" && class.Number == read.Number && class.Rest == read.Rest
	})
	if len(fitting) != 1 || slices.Contains(r.Classes, label) {
		return "", false
	}
	return fitting[0], true
}
