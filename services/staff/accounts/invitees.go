package accounts

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"slices"

	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

// Invitee is one of a school's staff who has yet to choose a password.
type Invitee struct {
	Person
	Role      model.SchoolRole
	Token     string
	ExpiresAt int64 // of the token's link
}

// eachInvitee visits the wanted invitees whom the actor manages, school by school, and records their number in the audit log.
// Each comes with a launch link by maker. An existing link by that maker is reused, with its lifetime renewed.
func (s *Service) eachInvitee(
	ctx context.Context, actor access.Actor, campaign *model.Campaign, action string, maker int64,
	wanted func(model.SchoolRole) bool, visit func(*store.Tx, Invitee, model.PasswordLink) error,
) error {
	scope, err := actor.Require(access.Coordinator, campaign.ID)
	if err != nil {
		return err
	}
	return s.write(ctx, func(tx *store.Tx) error {
		people, err := SchoolStaff(ctx, tx.Queries, scope)
		if err != nil {
			return fmt.Errorf("listing school staff: %w", err)
		}
		links, err := tx.LaunchLinks(ctx, campaign.ID, s.Now().UnixMilli())
		if err != nil {
			return fmt.Errorf("listing launch links: %w", err)
		}
		seeds := map[string]string{}
		for _, link := range links {
			if link.MadeBy == maker {
				seeds[link.Login] = link.Seed
			}
		}
		invitees := slices.DeleteFunc(inviteesAmong(people, campaign.ID), func(invitee Invitee) bool { return !wanted(invitee.Role) })
		for _, invitee := range invitees {
			link := s.launchLink(campaign)
			link.Login = invitee.Login
			link.MadeBy = maker
			link.Seed = cmp.Or(seeds[invitee.Login], rand.Text())
			if err := visit(tx, invitee, link); err != nil {
				return err
			}
		}
		return tx.Audit(ctx, actor.AuditEntry(s.Now(), action, campaign.ID, fmt.Sprint("× ", len(invitees))))
	})
}

// inviteesAmong returns the campaign's invitees in order of school, with coordinators before teachers.
func inviteesAmong(people []Person, campaignID int64) (invitees []Invitee) {
	for _, person := range people {
		if schoolRole, held := person.SchoolRoleIn(campaignID); held && person.Invited {
			invitees = append(invitees, Invitee{Person: person, Role: schoolRole})
		}
	}
	slices.SortStableFunc(invitees, func(a, b Invitee) int {
		return cmp.Or(cmp.Compare(a.Role.SchoolID, b.Role.SchoolID), cmp.Compare(min(len(a.Role.Classes), 1), min(len(b.Role.Classes), 1)))
	})
	return invitees
}

// Invitees lists the people with a wanted role who haven't accepted their invitation. Each has a link, unless the link would
// give the actor more access than they have. The actor is the links' maker, so the links end when the actor loses their role.
func (s *Service) Invitees(
	ctx context.Context, actor access.Actor, campaign *model.Campaign, wanted func(model.SchoolRole) bool,
) (listed []Invitee, err error) {
	err = s.eachInvitee(ctx, actor, campaign, "export_invitations", actor.ID, wanted,
		func(tx *store.Tx, invitee Invitee, link model.PasswordLink) error {
			if invitee.MayReset(actor, invitee.Role.SchoolID) {
				invitee.Token, invitee.ExpiresAt = s.TokenOf(link.Seed), link.ExpiresAt
				if err := tx.AddPasswordLink(ctx, s.tokenHash(invitee.Token), link); err != nil {
					return fmt.Errorf("storing the link: %w", err)
				}
			}
			listed = append(listed, invitee)
			return nil
		})
	return listed, err
}

// InviteAgain mails the people with a wanted role who haven't accepted their invitation, and returns how many.
// It passes over those who have only a mobile number. Earlier links keep working.
func (s *Service) InviteAgain(
	ctx context.Context, actor access.Actor, campaign *model.Campaign, wanted func(model.SchoolRole) bool,
) (count int, err error) {
	if _, err := actor.Require(access.Coordinator, campaign.ID); err != nil {
		return 0, err
	}
	if !s.SendsMail {
		return 0, problem.New(problem.Conflict, "no_mail")
	}
	err = s.eachInvitee(ctx, actor, campaign, "invite_again", 0, wanted,
		func(tx *store.Tx, invitee Invitee, link model.PasswordLink) error {
			if model.IsMobile(invitee.Login) {
				return nil
			}
			count++
			school := model.School{CampaignID: campaign.ID, Name: invitee.Role.School}
			return s.queueMail(ctx, tx, schoolRoleMail(invitee.Login, school, invitee.Role.Classes), true, link)
		})
	return count, err
}
