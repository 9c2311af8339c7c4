package accounts

import (
	"context"
	"errors"
	"slices"
	"strings"

	"daka/services/access"
	"daka/services/input"
	"daka/services/problem"
	"daka/services/store"
)

// Person is an account with its roles.
type Person struct {
	ID            int64
	Email         string
	Administrator bool
	Invited       bool // and has yet to choose a password
	Posts         []store.Post
}

func personOf(staff store.Staff, posts map[int64][]store.Post) Person {
	return Person{staff.ID, staff.Email, staff.Administrator, staff.PasswordHash == "", posts[staff.ID]}
}

// exists is false for an address that was never invited, or whose account was removed.
func (p Person) exists() bool { return !p.Invited || p.Administrator || len(p.Posts) > 0 }

// PostIn returns the person's post in a school.
func (p Person) PostIn(schoolID int64) (store.Post, bool) {
	if at := slices.IndexFunc(p.Posts, func(post store.Post) bool { return post.SchoolID == schoolID }); at >= 0 {
		return p.Posts[at], true
	}
	return store.Post{}, false
}

// MayRemove reports whether someone who manages a school's staff may take this person's role there.
func (p Person) MayRemove(actor access.Actor, schoolID int64) bool {
	post, held := p.PostIn(schoolID)
	return held && p.ID != actor.ID && (actor.Administrator || !p.Administrator && !post.Coordinates())
}

// MayReset reports whether someone who manages a school's staff may make a link for this person.
// Its maker could use the link, so it must open nothing that they don't have already.
func (p Person) MayReset(actor access.Actor, schoolID int64) bool {
	return actor.Administrator || p.MayRemove(actor, schoolID) && len(p.Posts) == 1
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
	posts, err := q.Posts(ctx, staff)
	person := personOf(staff, posts)
	if err == nil && !person.exists() {
		err = noPerson()
	}
	return person, err
}

func (s *Service) withPosts(ctx context.Context, accounts []store.Staff) ([]Person, error) {
	posts, err := s.DB.Posts(ctx, accounts...)
	people := make([]Person, len(accounts))
	for i, staff := range accounts {
		people[i] = personOf(staff, posts)
	}
	return people, err
}

// People lists the staff whose address or school holds a text.
func (s *Service) People(ctx context.Context, actor access.Actor, text string, page int) (store.Paged[Person], error) {
	if err := actor.RequireAdministrator(); err != nil {
		return store.Paged[Person]{}, err
	}
	found, err := s.DB.SearchStaff(ctx, strings.ToLower(input.Tidy(text)), page)
	if err != nil {
		return store.Paged[Person]{}, err
	}
	people, err := s.withPosts(ctx, found.Items)
	return store.Paged[Person]{Items: people, Number: found.Number, More: found.More}, err
}

// StaffOf lists a school's coordinators and teachers.
func (s *Service) StaffOf(ctx context.Context, actor access.Actor, campaignID, schoolID int64) ([]Person, error) {
	if _, err := actor.School(ctx, s.DB.Queries, access.Coordinator, campaignID, schoolID); err != nil {
		return nil, err
	}
	accounts, err := s.DB.StaffOfSchool(ctx, schoolID)
	if err != nil {
		return nil, err
	}
	return s.withPosts(ctx, accounts)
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
