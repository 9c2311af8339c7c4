package accounts

import (
	"context"
	"errors"
	"slices"
	"strings"

	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/services/platform/input"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

// Person is an account with its roles.
type Person struct {
	ID            int64
	Email         string
	Administrator bool
	Invited       bool // and has yet to choose a password
	Posts         []model.SchoolRole
	Assignments   []model.RoleAssignment
	Name          string
	SecondFactor  bool

	linkMaker int64
}

func peopleOf(ctx context.Context, q store.Queries, accounts ...model.Staff) ([]Person, error) {
	posts, postsErr := q.SchoolRoles(ctx, accounts...)
	assignments, err := q.Assignments(ctx, accounts...)
	people := make([]Person, len(accounts))
	for i, staff := range accounts {
		people[i] = Person{
			ID: staff.ID, Email: staff.Email, Name: staff.Name, Administrator: staff.Administrator, SecondFactor: staff.SecondFactor,
			Invited: staff.PasswordHash == "", Posts: posts[staff.ID], Assignments: assignments[staff.ID], linkMaker: staff.LinkMaker,
		}
	}
	return people, errors.Join(postsErr, err)
}

// PersonAt returns the account of an address, which is zero if there never was one.
func PersonAt(ctx context.Context, q store.Queries, email string) (Person, error) {
	staff, err := q.StaffByEmail(ctx, email)
	if errors.Is(err, store.ErrNotFound) {
		return Person{Invited: true}, nil
	}
	people, peopleErr := peopleOf(ctx, q, staff)
	return people[0], errors.Join(err, peopleErr)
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
func (p Person) exists() bool { return !p.Invited || p.Administrator || p.Roles() > 0 }

// Roles counts the person's posts and duties.
func (p Person) Roles() int { return len(p.Posts) + len(p.Assignments) }

// RoleInSchool returns the person's post in a school.
func (p Person) RoleInSchool(schoolID int64) (model.SchoolRole, bool) {
	if at := slices.IndexFunc(p.Posts, func(post model.SchoolRole) bool { return post.SchoolID == schoolID }); at >= 0 {
		return p.Posts[at], true
	}
	return model.SchoolRole{}, false
}

// SchoolRoleIn returns the person's one post in a campaign.
func (p Person) SchoolRoleIn(campaignID int64) (model.SchoolRole, bool) {
	if at := slices.IndexFunc(p.Posts, func(post model.SchoolRole) bool { return post.CampaignID == campaignID }); at >= 0 {
		return p.Posts[at], true
	}
	return model.SchoolRole{}, false
}

// Elsewhere reports whether the person has a part in a campaign other than in one school.
func (p Person) Elsewhere(campaignID, schoolID int64) bool {
	post, held := p.SchoolRoleIn(campaignID)
	return held && post.SchoolID != schoolID || slices.ContainsFunc(p.Assignments, func(d model.RoleAssignment) bool { return d.CampaignID == campaignID })
}

// MayRemove reports whether someone who manages a school's staff may take this person's role there.
func (p Person) MayRemove(actor access.Actor, schoolID int64) bool {
	post, held := p.RoleInSchool(schoolID)
	return held && p.ID != actor.ID && (actor.Administrator || !p.Administrator && !post.Coordinates())
}

// MayReset reports whether someone who manages a school's staff may make a link for this person.
// Its maker could use the link, so it must open nothing that they don't have already.
func (p Person) MayReset(actor access.Actor, schoolID int64) bool {
	return actor.Administrator || p.MayRemove(actor, schoolID) && p.teachesOnlyFor(actor)
}

// teachesOnlyFor reports whether the person is no more than a teacher in schools that the actor coordinates.
func (p Person) teachesOnlyFor(actor access.Actor) bool {
	beyondActor := func(post model.SchoolRole) bool {
		role, scope := actor.RoleIn(post.CampaignID)
		return role != access.Coordinator || scope.SchoolID != post.SchoolID || post.Coordinates()
	}
	return !p.Administrator && len(p.Assignments) == 0 && !slices.ContainsFunc(p.Posts, beyondActor)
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
	if err == nil && !people[0].exists() {
		err = noPerson()
	}
	return people[0], err
}

// People lists the staff whose address or school holds a text.
func (s *Service) People(ctx context.Context, actor access.Actor, text string, page int) (model.Paged[Person], error) {
	if err := actor.RequireAdministrator(); err != nil {
		return model.Paged[Person]{}, err
	}
	found, err := s.DB.SearchStaff(ctx, strings.ToLower(input.Tidy(text)), page)
	if err != nil {
		return model.Paged[Person]{}, err
	}
	people, err := peopleOf(ctx, s.DB.Queries, found.Items...)
	return model.Paged[Person]{Items: people, Number: found.Number, More: found.More}, err
}

// StaffOf lists a school's coordinators and teachers.
func (s *Service) StaffOf(ctx context.Context, actor access.Actor, campaignID, schoolID int64) ([]Person, error) {
	if _, err := actor.School(ctx, s.DB.Queries, access.Coordinator, campaignID, schoolID); err != nil {
		return nil, err
	}
	return SchoolStaff(ctx, s.DB.Queries, model.Scope{SchoolID: schoolID})
}

// write runs a change to accounts, roles or links. They take turns, so what one has checked stays true.
func (s *Service) write(ctx context.Context, work func(tx *store.Tx) error) error {
	return s.DB.Write(ctx, func(tx *store.Tx) error {
		if err := tx.LockStaff(ctx); err != nil {
			return err
		}
		return work(tx)
	})
}
