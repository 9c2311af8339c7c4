package onboarding

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/services/platform/sheet"
	"daka/services/staff/accounts"
)

// Audience selects among the staff who haven't accepted their invitation. The zero Audience selects all of them.
type Audience struct {
	SchoolID int64 // selects this school's teachers
	// Filter selects the coordinators of the schools that Progress lists for it.
	Filter map[string]string
}

// audienceFilter checks the actor's permission, and returns a test for whether a school role is in the audience.
func (s *Service) audienceFilter(
	ctx context.Context, actor access.Actor, campaign *model.Campaign, who Audience,
) (func(model.SchoolRole) bool, error) {
	if _, err := s.School(ctx, actor, campaign.ID, who.SchoolID); err != nil {
		return nil, err
	}
	if who.SchoolID != 0 {
		return func(role model.SchoolRole) bool { return role.SchoolID == who.SchoolID && !role.Coordinates() }, nil
	}
	if who.Filter == nil {
		return func(model.SchoolRole) bool { return true }, nil
	}
	progress, err := s.Progress(ctx, actor, campaign, who.Filter)
	if err != nil {
		return nil, err
	}
	chosen := map[int64]bool{}
	for _, school := range progress.Schools {
		chosen[school.ID] = true
	}
	return func(role model.SchoolRole) bool { return chosen[role.SchoolID] && role.Coordinates() }, nil
}

// Invitation is an invitation that is still open, with the numbers of its invitee.
type Invitation struct {
	accounts.Invitee
	Numbers []string
}

// Invitations lists an audience's open invitations, and renews their links.
func (s *Service) Invitations(ctx context.Context, actor access.Actor, campaign *model.Campaign, who Audience) ([]Invitation, error) {
	wanted, err := s.audienceFilter(ctx, actor, campaign, who)
	if err != nil {
		return nil, err
	}
	book, err := s.PhoneBook(ctx, actor, campaign.ID, who.SchoolID)
	if err != nil {
		return nil, err
	}
	invitees, err := s.Accounts.Invitees(ctx, actor, campaign, wanted)
	if err != nil {
		return nil, err
	}
	invitations := make([]Invitation, len(invitees))
	for i, invitee := range invitees {
		invitations[i] = Invitation{Invitee: invitee, Numbers: book.Numbers(invitee.Role.SchoolID, invitee.ID, invitee.Login)}
	}
	return invitations, nil
}

// ExportInvitations writes an audience's invitation links, for the site at origin. A teacher's classes follow their name.
// allColumns adds the mobile number.
func (s *Service) ExportInvitations(
	ctx context.Context, actor access.Actor, campaign *model.Campaign, who Audience, origin string, allColumns bool, out sheet.Writer,
) error {
	invitations, err := s.Invitations(ctx, actor, campaign, who)
	if err != nil {
		return err
	}
	write := rowWriter(out, allColumns)
	if who.SchoolID == 0 {
		write(schoolKey, coordinatorKey, emailKey, "link", mobileKey)
	} else {
		write(schoolKey, teacherKey, emailKey, "link", mobileKey)
	}
	for _, invitee := range invitations {
		name, link := invitee.Name, ""
		if !invitee.Role.Coordinates() {
			name = strings.TrimSpace(name + " (" + strings.Join(invitee.Role.Classes, ", ") + ")")
		}
		if invitee.Token != "" {
			link = accounts.LinkAt(origin, invitee.Token)
		}
		write(invitee.Role.School, name, emailOf(invitee.Login), link, firstMobile(invitee.Numbers))
	}
	return nil
}

// rowWriter returns a function that writes a row, without its last cell unless allColumns is set.
func rowWriter(out sheet.Writer, allColumns bool) func(cells ...any) {
	if allColumns {
		return out.Row
	}
	return func(cells ...any) { out.Row(cells[:len(cells)-1]...) }
}

// InviteAgain mails an audience their invitations again, and returns how many it sent.
func (s *Service) InviteAgain(ctx context.Context, actor access.Actor, campaign *model.Campaign, who Audience) (int, error) {
	wanted, err := s.audienceFilter(ctx, actor, campaign, who)
	if err != nil {
		return 0, err
	}
	return s.Accounts.InviteAgain(ctx, actor, campaign, wanted)
}

// RefusedInvitations lists the invitations that the mail server refused, in one school or, for a schoolID of 0, in all that the actor
// looks after. Only an administrator is told the server's reason, which may name the site's mail account.
func (s *Service) RefusedInvitations(
	ctx context.Context, actor access.Actor, campaignID, schoolID int64,
) ([]model.RefusedInvitation, error) {
	scope, err := actor.Require(access.Coordinator, campaignID)
	if err != nil {
		return nil, err
	}
	scope.SchoolID = cmp.Or(scope.SchoolID, schoolID)
	refused, err := s.DB.RefusedInvitations(ctx, scope)
	if err != nil {
		return nil, fmt.Errorf("listing the refused invitations: %w", err)
	}
	if !actor.Administrator {
		for i := range refused {
			refused[i].Fault = ""
		}
	}
	return refused, nil
}
