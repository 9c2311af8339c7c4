package accounts

import (
	"context"
	"slices"
	"strings"

	"daka/services/access"
	"daka/services/input"
	"daka/services/problem"
	"daka/services/store"
)

// OnDuty lists a campaign's editors and observers, each with only that duty.
func (s *Service) OnDuty(ctx context.Context, actor access.Actor, campaignID int64) ([]Person, error) {
	if err := actor.RequireAdministrator(); err != nil {
		return nil, err
	}
	accounts, err := s.DB.StaffOnDuty(ctx, campaignID)
	if err != nil {
		return nil, err
	}
	people, err := peopleOf(ctx, s.DB.Queries, accounts...)
	for i := range people {
		people[i].Duties = slices.DeleteFunc(people[i].Duties, func(duty store.Duty) bool { return duty.CampaignID != campaignID })
	}
	return slices.DeleteFunc(people, func(person Person) bool { return len(person.Duties) == 0 }), err
}

// TeamInvitation is the invitation of an editor or an observer, as it was typed.
type TeamInvitation struct {
	Email, Office, District string
}

// InviteToDuty makes an address an editor or an observer, from the fields "email", "office" and "district".
func (s *Service) InviteToDuty(
	ctx context.Context, actor access.Actor, campaignID int64, form TeamInvitation,
) (handover Handover, err error) {
	if err := actor.RequireAdministrator(); err != nil {
		return handover, err
	}
	err = s.write(ctx, func(tx *store.Tx) error {
		schools, err := tx.Schools(ctx, campaignID)
		if err != nil {
			return err
		}
		var check input.Checker
		email := ReadEmail(&check, form.Email)
		duty := store.Duty{CampaignID: campaignID, Office: input.OneOf(&check, "office", form.Office, store.Editor, store.Observer)}
		if duty.Office == store.Observer {
			duty.District = form.District
			if duty.District == "" || !slices.ContainsFunc(schools, func(school store.School) bool { return school.District == duty.District }) {
				check.Fail("district", "observer_district")
			}
		}
		if err := check.Problems.Err(); err != nil {
			return err
		}
		mail := store.Mail{Email: email, CampaignID: campaignID, Role: string(duty.Office), Place: duty.District}
		handover, err = s.invite(ctx, tx, actor, newRole{mail: mail, give: func(person Person) error {
			if duty.StaffID = person.ID; person.Elsewhere(campaignID, 0) {
				return problem.InField("email", "one_role_each")
			}
			return tx.AddDuty(ctx, duty)
		}})
		if err != nil {
			return err
		}
		return tx.Audit(ctx, actor.Did(s.Now(), "invite_"+string(duty.Office), campaignID, strings.TrimSpace(email+" "+duty.District)))
	})
	return handover, err
}

// RemoveFromDuty takes a person's duty in a campaign.
func (s *Service) RemoveFromDuty(ctx context.Context, actor access.Actor, campaignID, staffID int64) error {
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
		case !slices.ContainsFunc(person.Duties, func(duty store.Duty) bool { return duty.CampaignID == campaignID }):
			return problem.New(problem.NotFound, "role_gone")
		}
		if err := tx.DropDuty(ctx, staffID, campaignID); err != nil {
			return err
		}
		return afterRemoval(ctx, tx, person, actor.Did(s.Now(), "remove_role", campaignID, person.Email))
	})
}
