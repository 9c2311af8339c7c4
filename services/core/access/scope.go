package access

import (
	"context"
	"errors"
	"fmt"

	"daka/services/domain/model"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

// Role is what someone is in one campaign. Each role may do all that a lower one may.
type Role int

// The roles.
const (
	Outsider Role = iota
	Teacher
	Coordinator
	Administrator
)

func forbidden() error { return problem.New(problem.Forbidden, "forbidden") }

// RoleIn returns the actor's role in a campaign, and how far it reaches.
// Below administrator, an account has one school in a campaign.
func (a Actor) RoleIn(campaignID int64) (Role, model.Scope) {
	scope := model.Scope{CampaignID: campaignID}
	if a.Administrator {
		return Administrator, scope
	}
	role := Outsider
	scope.SchoolID = -1 // matches no school, where 0 would match all
	for _, grant := range a.Grants {
		switch {
		case grant.CampaignID != campaignID, role != Outsider && grant.SchoolID != scope.SchoolID:
		case grant.Class == "":
			return Coordinator, model.Scope{CampaignID: campaignID, SchoolID: grant.SchoolID}
		default:
			role = Teacher
			scope.SchoolID = grant.SchoolID
			scope.Classes = append(scope.Classes, grant.Class)
		}
	}
	return role, scope
}

// Require refuses an actor below a role, and otherwise returns their scope.
func (a Actor) Require(least Role, campaignID int64) (model.Scope, error) {
	role, scope := a.RoleIn(campaignID)
	if role < max(least, Teacher) {
		return scope, forbidden()
	}
	return scope, nil
}

// School returns one of a campaign's schools, if the actor has at least that role in it.
// For a teacher, the caller must still check the class.
func (a Actor) School(ctx context.Context, q store.Queries, least Role, campaignID, id int64) (model.School, error) {
	scope, err := a.Require(least, campaignID)
	if err != nil {
		return model.School{}, err
	}
	school, err := q.School(ctx, id)
	switch {
	case errors.Is(err, store.ErrNotFound):
		return model.School{}, problem.New(problem.NotFound, "no_school")
	case err != nil:
		return model.School{}, err
	case school.CampaignID != campaignID:
		return model.School{}, problem.New(problem.NotFound, "no_school")
	case scope.SchoolID != 0 && scope.SchoolID != id:
		return model.School{}, forbidden()
	default:
		return school, nil
	}
}

// Student returns one of a campaign's students, if the actor has at least that role over them.
func (a Actor) Student(ctx context.Context, q store.Queries, least Role, campaignID, id int64) (model.Student, error) {
	scope, err := a.Require(least, campaignID)
	if err != nil {
		return model.Student{}, err
	}
	student, err := q.Student(ctx, id)
	switch {
	case errors.Is(err, store.ErrNotFound):
		return model.Student{}, whyGone(ctx, q, scope, id)
	case err != nil:
		return model.Student{}, err
	case student.CampaignID != campaignID:
		return model.Student{}, problem.New(problem.NotFound, "no_student")
	case !scope.Holds(student.SchoolID, student.Class):
		return model.Student{}, forbidden()
	default:
		return student, nil
	}
}

// whyGone returns the refusal for a student who doesn't exist. It tells of a merge only if the remaining record is in scope.
func whyGone(ctx context.Context, q store.Queries, scope model.Scope, id int64) error {
	merged, err := q.MergedStudents(ctx, id)
	if err != nil {
		return fmt.Errorf("looking for a merged record: %w", err)
	}
	record, found := merged[id]
	if !found {
		return problem.New(problem.NotFound, "no_student")
	}
	into, err := q.Student(ctx, record.StudentID)
	if err != nil {
		return fmt.Errorf("loading the remaining record: %w", err)
	}
	if into.CampaignID != scope.CampaignID || !scope.Holds(into.SchoolID, into.Class) {
		return problem.New(problem.NotFound, "no_student")
	}
	return problem.New(problem.NotFound, "student_merged", "Name", into.Name, "Class", into.Class)
}
