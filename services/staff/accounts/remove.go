package accounts

import (
	"context"
	"fmt"
	"slices"

	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

func removingYourself() error { return problem.New(problem.Conflict, "remove_yourself") }

// Remove removes every role of an account, which closes the account.
func (s *Service) Remove(ctx context.Context, actor access.Actor, staffID int64) error {
	return s.removeRoles(ctx, actor, staffID, true)
}

// Demote removes an account's role as an administrator, and leaves its other roles.
func (s *Service) Demote(ctx context.Context, actor access.Actor, staffID int64) error {
	return s.removeRoles(ctx, actor, staffID, false)
}

func (s *Service) removeRoles(ctx context.Context, actor access.Actor, staffID int64, allRoles bool) error {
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
		if allRoles {
			action = "remove_account"
			if err := dropRoles(ctx, tx, person); err != nil {
				return err
			}
		} else if !person.Administrator {
			return problem.New(problem.NotFound, "role_gone")
		}
		if err := tx.SetAdministrator(ctx, staffID, false); err != nil {
			return fmt.Errorf("removing the administrator's role: %w", err)
		}
		// Two administrators may be removing each other at the same moment.
		remains, err := tx.HasAdministrator(ctx)
		if err != nil {
			return err
		}
		if person.Administrator && !remains {
			return problem.New(problem.Conflict, "last_administrator")
		}
		return afterRemoval(ctx, tx, person, actor.AuditEntry(s.Now(), action, 0, person.Login))
	})
}

// dropRoles deletes all of a person's school roles and campaign roles.
func dropRoles(ctx context.Context, tx *store.Tx, person Person) error {
	for _, role := range person.SchoolRoles {
		if err := tx.DropGrants(ctx, person.ID, role.SchoolID, ""); err != nil {
			return fmt.Errorf("removing a school role: %w", err)
		}
	}
	for _, assignment := range person.Assignments {
		if err := tx.UnassignRole(ctx, person.ID, assignment.CampaignID); err != nil {
			return fmt.Errorf("removing a campaign role: %w", err)
		}
	}
	return nil
}

// RemoveFromSchool removes one class from a teacher or, if class is empty, a person's whole role in a school.
func (s *Service) RemoveFromSchool(ctx context.Context, actor access.Actor, campaignID, schoolID, staffID int64, class string) error {
	return s.write(ctx, func(tx *store.Tx) error {
		person, err := findSchoolStaff(ctx, tx.Queries, actor, campaignID, schoolID, staffID)
		if err != nil {
			return err
		}
		schoolRole, _ := person.RoleInSchool(schoolID)
		switch {
		case staffID == actor.ID:
			return removingYourself()
		case !person.MayRemove(actor, schoolID):
			return problem.New(problem.Forbidden, "forbidden")
		case class != "" && !slices.Contains(schoolRole.Classes, class):
			return problem.New(problem.NotFound, "role_gone")
		}
		if class == "" {
			return s.Withdraw(ctx, tx, actor, person, schoolRole, schoolRole.Classes)
		}
		return s.Withdraw(ctx, tx, actor, person, schoolRole, []string{class})
	})
}

func afterRemoval(ctx context.Context, tx *store.Tx, person Person, entry model.AuditEntry) error {
	if err := tx.AfterLostRole(ctx, model.Staff{ID: person.ID, Login: person.Login}); err != nil {
		return fmt.Errorf("ending the access that the role gave: %w", err)
	}
	return tx.Audit(ctx, entry)
}
