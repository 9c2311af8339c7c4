package accounts

import (
	"context"
	"fmt"

	"daka/services/core/access"
	"daka/services/domain/normalize"
	"daka/services/platform/editconflict"
	"daka/services/platform/input"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

// NameForm returns the form values for an account's name.
func NameForm(name string) editconflict.Values { return editconflict.Values{"staff_name": name} }

// MayName reports whether an actor who manages a school's staff may change this person's name.
// Other schools print it too, so for someone who also works elsewhere a coordinator can only supply a missing one.
func (p Person) MayName(actor access.Actor, schoolID int64) bool {
	return p.ID == actor.ID || p.MayReset(actor, schoolID) || p.Name == "" && p.MayRemove(actor, schoolID)
}

// SetOwnName stores the actor's name, which may be empty.
func (s *Service) SetOwnName(ctx context.Context, actor access.Actor, typed string) error {
	return s.write(ctx, func(tx *store.Tx) error {
		person, err := findPerson(ctx, tx.Queries, actor.ID)
		if err != nil {
			return err
		}
		return s.setName(ctx, tx, actor, person, 0, typed)
	})
}

// Nameable returns one of a school's staff, if the actor may change their name.
func (s *Service) Nameable(ctx context.Context, actor access.Actor, campaignID, schoolID, staffID int64) (Person, error) {
	return findNameable(ctx, s.DB.Queries, actor, campaignID, schoolID, staffID)
}

func findNameable(ctx context.Context, q store.Queries, actor access.Actor, campaignID, schoolID, staffID int64) (Person, error) {
	person, err := findSchoolStaff(ctx, q, actor, campaignID, schoolID, staffID)
	if err != nil {
		return Person{}, err
	}
	if !person.MayName(actor, schoolID) {
		return Person{}, problem.New(problem.Forbidden, "forbidden")
	}
	return person, nil
}

// NameInSchool stores the name of one of a school's staff.
func (s *Service) NameInSchool(ctx context.Context, actor access.Actor, campaignID, schoolID, staffID int64, typed string) error {
	return s.write(ctx, func(tx *store.Tx) error {
		person, err := findNameable(ctx, tx.Queries, actor, campaignID, schoolID, staffID)
		if err != nil {
			return err
		}
		return s.setName(ctx, tx, actor, person, campaignID, typed)
	})
}

func (s *Service) setName(ctx context.Context, tx *store.Tx, actor access.Actor, person Person, campaignID int64, typed string) error {
	if err := editconflict.Check(ctx, NameForm(person.Name)); err != nil {
		return err
	}
	var check input.Checker
	name := check.Optional("staff_name", typed, normalize.MaxName)
	if err := check.Problems.Err(); err != nil {
		return err
	}
	if err := tx.NameStaff(ctx, person.ID, name); err != nil {
		return fmt.Errorf("storing the name: %w", err)
	}
	return tx.Audit(ctx, actor.AuditEntry(s.Now(), "staff_name", campaignID, person.Login))
}
