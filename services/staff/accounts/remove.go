package accounts

import (
	"context"
	"errors"
	"slices"

	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

func removingYourself() error { return problem.New(problem.Conflict, "remove_yourself") }

// Remove takes every role from an account, which ends it.
func (s *Service) Remove(ctx context.Context, actor access.Actor, staffID int64) error {
	return s.dismiss(ctx, actor, staffID, true)
}

// Demote takes the role of administrator from an account.
func (s *Service) Demote(ctx context.Context, actor access.Actor, staffID int64) error {
	return s.dismiss(ctx, actor, staffID, false)
}

func (s *Service) dismiss(ctx context.Context, actor access.Actor, staffID int64, wholly bool) error {
	if err := actor.RequireAdministrator(); err != nil {
		return err
	}
	if staffID == actor.ID {
		return removingYourself()
	}
	return s.write(ctx, func(tx *store.Tx) error {
		person, err := findPerson(ctx, tx.Queries, staffID)
		if err != nil {
			return err
		}
		action := "remove_administrator"
		if wholly {
			action = "remove_account"
			for _, post := range person.Posts {
				err = errors.Join(err, tx.DropGrants(ctx, staffID, post.SchoolID, ""))
			}
			for _, assignment := range person.Assignments {
				err = errors.Join(err, tx.UnassignRole(ctx, staffID, assignment.CampaignID))
			}
		} else if !person.Administrator {
			return problem.New(problem.NotFound, "role_gone")
		}
		if err := errors.Join(err, tx.SetAdministrator(ctx, staffID, false)); err != nil {
			return err
		}
		// Two administrators may be removing each other at the same moment.
		remains, err := tx.HasAdministrator(ctx)
		if err != nil {
			return err
		}
		if person.Administrator && !remains {
			return problem.New(problem.Conflict, "last_administrator")
		}
		return afterRemoval(ctx, tx, person, actor.AuditEntry(s.Now(), action, 0, person.Email))
	})
}

// RemoveFromSchool takes one class from a teacher or, with an empty class, a person's whole role in a school.
func (s *Service) RemoveFromSchool(ctx context.Context, actor access.Actor, campaignID, schoolID, staffID int64, class string) error {
	return s.write(ctx, func(tx *store.Tx) error {
		person, err := findColleague(ctx, tx.Queries, actor, campaignID, schoolID, staffID)
		post, _ := person.RoleInSchool(schoolID)
		switch {
		case err != nil:
			return err
		case staffID == actor.ID:
			return removingYourself()
		case !person.MayRemove(actor, schoolID):
			return problem.New(problem.Forbidden, "forbidden")
		case class != "" && !slices.Contains(post.Classes, class):
			return problem.New(problem.NotFound, "role_gone")
		}
		if err := tx.DropGrants(ctx, staffID, schoolID, class); err != nil {
			return err
		}
		return afterRemoval(ctx, tx, person, actor.AuditEntry(s.Now(), "remove_role", campaignID, roleDetail(person.Email, post.School, class)))
	})
}

func afterRemoval(ctx context.Context, tx *store.Tx, person Person, entry model.AuditEntry) error {
	return errors.Join(tx.AfterLostRole(ctx, model.Staff{ID: person.ID, Email: person.Email}), tx.Audit(ctx, entry))
}
