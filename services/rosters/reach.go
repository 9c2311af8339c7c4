package rosters

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"daka/services/access"
	"daka/services/problem"
	"daka/services/store"
)

// Reach is the part of a roster that someone may import and export, by name.
type Reach struct {
	School  string   // "" for every school
	Classes []string // nil for every class
	scope   store.Scope
}

// ReachOf returns an actor's reach in a campaign.
func (s *Service) ReachOf(ctx context.Context, actor access.Actor, campaignID int64) (Reach, error) {
	scope, err := actor.Require(access.Teacher, campaignID)
	if err != nil || scope.SchoolID == 0 {
		return Reach{scope: scope}, err
	}
	school, err := s.DB.School(ctx, scope.SchoolID)
	return Reach{school.Name, scope.Classes, scope}, err
}

// OnlyClass returns the class of a teacher who has just one.
func (r Reach) OnlyClass() string {
	if len(r.Classes) == 1 {
		return r.Classes[0]
	}
	return ""
}

func (r Reach) eachStudent(ctx context.Context, q store.Queries, visit func(store.Student) error) error {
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

// admit refuses a row outside the reach, and spells any other as the reach does.
func (r Reach) admit(p *Person) *problem.Problem {
	if r.School == "" {
		return nil
	}
	if !SameSpelling(p.School, r.School) {
		return problem.New(problem.Invalid, "roster_other_school", "Value", p.School, "School", r.School)
	}
	if p.School = r.School; r.Classes == nil {
		return nil
	}
	index := slices.IndexFunc(r.Classes, func(class string) bool { return SameSpelling(class, p.Class) })
	if index < 0 {
		return problem.New(problem.Invalid, "roster_other_class", "Value", cmp.Or(p.Class, "—"), "Choices", strings.Join(r.Classes, ", "))
	}
	p.Class = r.Classes[index]
	return nil
}
