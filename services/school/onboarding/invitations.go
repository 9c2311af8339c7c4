package onboarding

import (
	"context"
	"strings"

	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/services/platform/sheet"
	"daka/services/staff/accounts"
)

// Audience chooses among those who haven't accepted their invitation.
type Audience struct {
	SchoolID int64 // its teachers
	// Filter chooses the coordinators of the schools that Progress would list. With neither, the audience is everyone.
	Filter map[string]string
}

func (s *Service) members(ctx context.Context, actor access.Actor, campaign *model.Campaign, who Audience) (func(model.SchoolRole) bool, error) {
	switch _, err := s.School(ctx, actor, campaign.ID, who.SchoolID); {
	case who.SchoolID != 0:
		return func(post model.SchoolRole) bool { return post.SchoolID == who.SchoolID && !post.Coordinates() }, err
	case err != nil || who.Filter == nil:
		return func(model.SchoolRole) bool { return true }, err
	}
	progress, err := s.Progress(ctx, actor, campaign, who.Filter)
	chosen := map[int64]bool{}
	for _, school := range progress.Schools {
		chosen[school.ID] = true
	}
	return func(post model.SchoolRole) bool { return chosen[post.SchoolID] && post.Coordinates() }, err
}

// ExportInvitations writes an audience's links on the site at origin. A teacher has their classes beside their name.
func (s *Service) ExportInvitations(
	ctx context.Context, actor access.Actor, campaign *model.Campaign, who Audience, origin string, out sheet.Writer,
) error {
	wanted, err := s.members(ctx, actor, campaign, who)
	if err != nil {
		return err
	}
	invitees, err := s.Accounts.Invitees(ctx, actor, campaign, wanted)
	if who.SchoolID == 0 {
		out.Row(schoolKey, coordinatorKey, emailKey, "link")
	} else {
		out.Row(schoolKey, teacherKey, emailKey, "link")
	}
	for _, invitee := range invitees {
		name, link := invitee.Name, ""
		if !invitee.Post.Coordinates() {
			name = strings.TrimSpace(name + " (" + strings.Join(invitee.Post.Classes, ", ") + ")")
		}
		if invitee.Token != "" {
			link = accounts.LinkAt(origin, invitee.Token)
		}
		out.Row(invitee.Post.School, name, invitee.Email, link)
	}
	return err
}

// InviteAgain mails an audience their invitations, and returns how many.
func (s *Service) InviteAgain(ctx context.Context, actor access.Actor, campaign *model.Campaign, who Audience) (int, error) {
	wanted, err := s.members(ctx, actor, campaign, who)
	if err != nil {
		return 0, err
	}
	return s.Accounts.InviteAgain(ctx, actor, campaign, wanted)
}
