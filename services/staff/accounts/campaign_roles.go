package accounts

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/services/platform/input"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

// WithCampaignRole lists a campaign's editors and observers. Each Person holds only the role assignment in that campaign.
func (s *Service) WithCampaignRole(ctx context.Context, actor access.Actor, campaignID int64) ([]Person, error) {
	if err := actor.RequireAdministrator(); err != nil {
		return nil, err
	}
	accounts, err := s.DB.StaffWithCampaignRole(ctx, campaignID)
	if err != nil {
		return nil, err
	}
	people, err := peopleOf(ctx, s.DB.Queries, accounts...)
	if err != nil {
		return nil, err
	}
	inOtherCampaign := func(a model.RoleAssignment) bool { return a.CampaignID != campaignID }
	for i := range people {
		people[i].Assignments = slices.DeleteFunc(people[i].Assignments, inOtherCampaign)
	}
	return slices.DeleteFunc(people, func(person Person) bool { return len(person.Assignments) == 0 }), nil
}

// TeamInvitation is the invitation of an editor or an observer, as it was typed.
type TeamInvitation struct {
	Login, Role, District string
	HolderKey             string // see Holder
}

// InviteToCampaign makes a login an editor or an observer. Problems name the fields "email", "office" and "district".
func (s *Service) InviteToCampaign(
	ctx context.Context, actor access.Actor, campaignID int64, form TeamInvitation,
) (handover Handover, err error) {
	if err := actor.RequireAdministrator(); err != nil {
		return handover, err
	}
	err = s.write(ctx, func(tx *store.Tx) error {
		schools, err := tx.Schools(ctx, campaignID)
		if err != nil {
			return fmt.Errorf("listing schools: %w", err)
		}
		var check input.Checker
		login := ReadLogin(&check, form.Login)
		role := input.OneOf(&check, "office", form.Role, model.Editor, model.Observer)
		assignment := model.RoleAssignment{CampaignID: campaignID, Role: role}
		if role == model.Observer {
			assignment.District = form.District
			inDistrict := func(school model.School) bool { return school.District == form.District }
			if form.District == "" || !slices.ContainsFunc(schools, inDistrict) {
				check.Fail("district", "observer_district")
			}
		}
		if err := check.Problems.Err(); err != nil {
			return err
		}
		mail := model.Mail{Email: login, CampaignID: campaignID, Role: string(assignment.Role), Place: assignment.District}
		handover, err = s.invite(ctx, tx, actor, newRole{mail: mail, holderKey: form.HolderKey, give: func(person Person) error {
			if person.HasRoleOutside(campaignID, 0) {
				return problem.InField("email", "one_role_each")
			}
			assignment.StaffID = person.ID
			return tx.AssignRole(ctx, assignment)
		}})
		if err != nil {
			return err
		}
		detail := strings.TrimSpace(login + " " + assignment.District)
		return tx.Audit(ctx, actor.AuditEntry(s.Now(), "invite_"+string(role), campaignID, detail))
	})
	return handover, err
}

// RemoveFromCampaign removes a person's role as an editor or observer of a campaign.
func (s *Service) RemoveFromCampaign(ctx context.Context, actor access.Actor, campaignID, staffID int64) error {
	if err := actor.RequireAdministrator(); err != nil {
		return err
	}
	return s.write(ctx, func(tx *store.Tx) error {
		person, err := findPerson(ctx, tx.Queries, staffID)
		switch {
		case err != nil:
			return err
		case staffID == actor.ID:
			return removingYourself()
		case !person.isAssignedTo(campaignID):
			return problem.New(problem.NotFound, "role_gone")
		}
		if err := tx.UnassignRole(ctx, staffID, campaignID); err != nil {
			return err
		}
		return afterRemoval(ctx, tx, person, actor.AuditEntry(s.Now(), "remove_role", campaignID, person.Login))
	})
}
