package accounts

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/services/domain/normalize"
	"daka/services/platform/input"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

// Person is an account with its roles.
type Person struct {
	ID            int64
	Login         string
	Administrator bool
	Invited       bool // the person has no password yet
	SchoolRoles   []model.SchoolRole
	Assignments   []model.RoleAssignment
	Name          string
	SecondFactor  bool

	linkMaker int64 // the account that made the link with which the password was set, or 0
}

func peopleOf(ctx context.Context, q store.Queries, accounts ...model.Staff) ([]Person, error) {
	schoolRoles, err := q.SchoolRoles(ctx, accounts...)
	if err != nil {
		return nil, fmt.Errorf("loading school roles: %w", err)
	}
	assignments, err := q.Assignments(ctx, accounts...)
	if err != nil {
		return nil, fmt.Errorf("loading campaign roles: %w", err)
	}
	people := make([]Person, len(accounts))
	for i, staff := range accounts {
		people[i] = Person{
			ID: staff.ID, Login: staff.Login, Name: staff.Name, Administrator: staff.Administrator, SecondFactor: staff.SecondFactor,
			Invited: staff.PasswordHash == "", SchoolRoles: schoolRoles[staff.ID], Assignments: assignments[staff.ID], linkMaker: staff.LinkMaker,
		}
	}
	return people, nil
}

// PersonByLogin returns the account of a login. For an unknown login, it returns a Person with no ID and no password.
func PersonByLogin(ctx context.Context, q store.Queries, login string) (Person, error) {
	staff, err := q.StaffByLogin(ctx, login)
	if errors.Is(err, store.ErrNotFound) {
		return Person{Invited: true}, nil
	}
	if err != nil {
		return Person{}, fmt.Errorf("loading the account: %w", err)
	}
	people, err := peopleOf(ctx, q, staff)
	if err != nil {
		return Person{}, err
	}
	return people[0], nil
}

// SchoolStaff lists the coordinators and teachers of a scope's campaign or school.
func SchoolStaff(ctx context.Context, q store.Queries, scope model.Scope) ([]Person, error) {
	list, id := q.StaffOfSchools, scope.CampaignID
	if scope.SchoolID != 0 {
		list, id = q.StaffOfSchool, scope.SchoolID
	}
	accounts, err := list(ctx, id)
	if err != nil {
		return nil, err
	}
	return peopleOf(ctx, q, accounts...)
}

// exists is false for an address that was never invited, or whose account was removed.
func (p Person) exists() bool { return !p.Invited || p.Administrator || p.RoleCount() > 0 }

// RoleCount counts the person's school roles and campaign roles.
func (p Person) RoleCount() int { return len(p.SchoolRoles) + len(p.Assignments) }

// RoleInSchool returns the person's role in a school.
func (p Person) RoleInSchool(schoolID int64) (model.SchoolRole, bool) {
	if at := slices.IndexFunc(p.SchoolRoles, func(schoolRole model.SchoolRole) bool { return schoolRole.SchoolID == schoolID }); at >= 0 {
		return p.SchoolRoles[at], true
	}
	return model.SchoolRole{}, false
}

// SchoolRoleIn returns the person's school role in a campaign. Nobody has more than one.
func (p Person) SchoolRoleIn(campaignID int64) (model.SchoolRole, bool) {
	if at := slices.IndexFunc(p.SchoolRoles, func(schoolRole model.SchoolRole) bool { return schoolRole.CampaignID == campaignID }); at >= 0 {
		return p.SchoolRoles[at], true
	}
	return model.SchoolRole{}, false
}

// HasRoleOutside reports whether the person has a role in a campaign outside one school: in another school, or as an editor or observer.
func (p Person) HasRoleOutside(campaignID, schoolID int64) bool {
	schoolRole, held := p.SchoolRoleIn(campaignID)
	return held && schoolRole.SchoolID != schoolID || p.isAssignedTo(campaignID)
}

func (p Person) isAssignedTo(campaignID int64) bool {
	return slices.ContainsFunc(p.Assignments, func(a model.RoleAssignment) bool { return a.CampaignID == campaignID })
}

// MayRemove reports whether an actor who manages a school's staff may remove this person's role there.
func (p Person) MayRemove(actor access.Actor, schoolID int64) bool {
	schoolRole, held := p.RoleInSchool(schoolID)
	return held && p.ID != actor.ID && (actor.Administrator || !p.Administrator && !schoolRole.Coordinates())
}

// MayReset reports whether an actor who manages a school's staff may make a password link for this person.
// The actor could use the link themselves, so it must give them no access that they don't have already.
func (p Person) MayReset(actor access.Actor, schoolID int64) bool {
	return actor.Administrator || p.MayRemove(actor, schoolID) && p.teachesOnlyFor(actor)
}

// teachesOnlyFor reports whether the person is no more than a teacher in schools that the actor coordinates.
func (p Person) teachesOnlyFor(actor access.Actor) bool {
	beyondActor := func(schoolRole model.SchoolRole) bool {
		role, scope := actor.RoleIn(schoolRole.CampaignID)
		return role != access.Coordinator || scope.SchoolID != schoolRole.SchoolID || schoolRole.Coordinates()
	}
	return !p.Administrator && len(p.Assignments) == 0 && !slices.ContainsFunc(p.SchoolRoles, beyondActor)
}

func noPerson() error { return problem.New(problem.NotFound, "no_person") }

func findPerson(ctx context.Context, q store.Queries, id int64) (Person, error) {
	staff, err := q.Staff(ctx, id)
	if errors.Is(err, store.ErrNotFound) {
		return Person{}, noPerson()
	}
	if err != nil {
		return Person{}, err
	}
	people, err := peopleOf(ctx, q, staff)
	if err != nil {
		return Person{}, err
	}
	if !people[0].exists() {
		return Person{}, noPerson()
	}
	return people[0], nil
}

// People lists the staff whose login or school contains text.
func (s *Service) People(ctx context.Context, actor access.Actor, text string, page int) (model.Paged[Person], error) {
	if err := actor.RequireAdministrator(); err != nil {
		return model.Paged[Person]{}, err
	}
	found, err := s.DB.SearchStaff(ctx, searchedText(text), page)
	if err != nil {
		return model.Paged[Person]{}, err
	}
	people, err := peopleOf(ctx, s.DB.Queries, found.Items...)
	if err != nil {
		return model.Paged[Person]{}, err
	}
	return model.Paged[Person]{Items: people, Number: found.Number, More: found.More}, nil
}

// searchedText returns a search in the form in which logins are stored.
func searchedText(typed string) string {
	if number, ok := normalize.Mobile(typed); ok {
		return number
	}
	return strings.ToLower(input.Tidy(typed))
}

// StaffOf lists a school's coordinators and teachers.
func (s *Service) StaffOf(ctx context.Context, actor access.Actor, campaignID, schoolID int64) ([]Person, error) {
	if _, err := actor.School(ctx, s.DB.Queries, access.Coordinator, campaignID, schoolID); err != nil {
		return nil, err
	}
	return SchoolStaff(ctx, s.DB.Queries, model.Scope{SchoolID: schoolID})
}
