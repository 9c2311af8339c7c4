package accounts

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"time"

	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

const leastLaunchLifetime = 14 * 24 * time.Hour

// launchLink lasts until the campaign begins, or two weeks if that is longer.
func (s *Service) launchLink(campaign *model.Campaign) model.PasswordLink {
	until := max(s.Now().Add(leastLaunchLifetime).UnixMilli(), campaign.First.Start(campaign.Zone).UnixMilli())
	return model.PasswordLink{CampaignID: campaign.ID, ExpiresAt: until}
}

// Nominee is a school's coordinator to be or, given classes, their teacher.
type Nominee struct {
	School      model.School
	Email, Name string
	Classes     []string
}

// Nominate gives a nominee their role. The caller holds the lock on staff, and has checked the actor's right.
// The mail is queued even without a mail server, since a command can't know of one.
func (s *Service) Nominate(ctx context.Context, tx *store.Tx, actor access.Actor, campaign *model.Campaign, n Nominee) error {
	if n.Classes == nil {
		n.Classes = []string{""}
	}
	role := newPost(ctx, tx, n.Email, n.School, n.Classes)
	person, voided, err := s.giveRole(ctx, tx, actor, role)
	if err == nil && person.Name == "" {
		err = tx.NameStaff(ctx, person.ID, n.Name)
	}
	if err != nil {
		return err
	}
	entry := actor.AuditEntry(s.Now(), "invite_"+role.mail.Role, campaign.ID, roleDetail(n.Email, n.School.Name, n.Classes...))
	return errors.Join(s.queue(ctx, tx, role.mail, person.Invited || voided, s.launchLink(campaign)), tx.Audit(ctx, entry))
}

// Withdraw takes back a post that went to the wrong address, or only some of its classes. The caller holds the lock on staff.
func (s *Service) Withdraw(ctx context.Context, tx *store.Tx, actor access.Actor, person Person, post model.SchoolRole, classes []string) error {
	entry := actor.AuditEntry(s.Now(), "remove_role", post.CampaignID, roleDetail(person.Email, post.School, classes...))
	if len(classes) == len(post.Classes) {
		if err := tx.DropGrants(ctx, person.ID, post.SchoolID, ""); err != nil {
			return err
		}
		return afterRemoval(ctx, tx, person, entry)
	}
	// The invitation's link stays, and opens the classes that are left.
	if err := tx.DropClasses(ctx, person.ID, post.SchoolID, classes); err != nil {
		return err
	}
	return tx.Audit(ctx, entry)
}

// Invitee is one of a school's staff who has yet to choose a password.
type Invitee struct {
	Person
	Post  model.SchoolRole
	Token string
}

// eachInvitee visits the wanted invitees whom the actor manages, school by school, and audits their number.
// Each comes with a launch link of one maker: the earlier one if there is any, which then lasts as a new one would.
func (s *Service) eachInvitee(
	ctx context.Context, actor access.Actor, campaign *model.Campaign, action string, maker int64,
	wanted func(model.SchoolRole) bool, visit func(*store.Tx, Invitee, model.PasswordLink) error,
) error {
	scope, err := actor.Require(access.Coordinator, campaign.ID)
	if err != nil {
		return err
	}
	return s.write(ctx, func(tx *store.Tx) error {
		people, peopleErr := SchoolStaff(ctx, tx.Queries, scope)
		links, err := tx.LaunchLinks(ctx, campaign.ID, s.Now().UnixMilli())
		if err := errors.Join(peopleErr, err); err != nil {
			return err
		}
		seeds := map[string]string{}
		for _, link := range links {
			if link.MadeBy == maker {
				seeds[link.Email] = link.Seed
			}
		}
		invitees := slices.DeleteFunc(inviteesAmong(people, campaign.ID), func(invitee Invitee) bool { return !wanted(invitee.Post) })
		for _, invitee := range invitees {
			link := s.launchLink(campaign)
			link.Email, link.MadeBy, link.Seed = invitee.Email, maker, cmp.Or(seeds[invitee.Email], rand.Text())
			if err := visit(tx, invitee, link); err != nil {
				return err
			}
		}
		return tx.Audit(ctx, actor.AuditEntry(s.Now(), action, campaign.ID, fmt.Sprint("× ", len(invitees))))
	})
}

func inviteesAmong(people []Person, campaignID int64) (invitees []Invitee) {
	for _, person := range people {
		if post, held := person.SchoolRoleIn(campaignID); held && person.Invited {
			invitees = append(invitees, Invitee{Person: person, Post: post})
		}
	}
	slices.SortStableFunc(invitees, func(a, b Invitee) int {
		return cmp.Or(cmp.Compare(a.Post.SchoolID, b.Post.SchoolID), cmp.Compare(min(len(a.Post.Classes), 1), min(len(b.Post.Classes), 1)))
	})
	return invitees
}

// Invitees lists those of the wanted posts that haven't been accepted. Each has a link, unless it would open more than the actor has.
// The links are the actor's own, and so end with their role.
func (s *Service) Invitees(
	ctx context.Context, actor access.Actor, campaign *model.Campaign, wanted func(model.SchoolRole) bool,
) (listed []Invitee, err error) {
	err = s.eachInvitee(ctx, actor, campaign, "export_invitations", actor.ID, wanted,
		func(tx *store.Tx, invitee Invitee, link model.PasswordLink) (err error) {
			if invitee.MayReset(actor, invitee.Post.SchoolID) {
				invitee.Token = s.TokenOf(link.Seed)
				err = tx.AddLink(ctx, s.tokenHash(invitee.Token), link)
			}
			listed = append(listed, invitee)
			return err
		})
	return listed, err
}

// InviteAgain mails those of the wanted posts that haven't been accepted, and returns how many. Earlier links keep working.
func (s *Service) InviteAgain(
	ctx context.Context, actor access.Actor, campaign *model.Campaign, wanted func(model.SchoolRole) bool,
) (count int, err error) {
	if _, err := actor.Require(access.Coordinator, campaign.ID); err != nil || !s.Mails {
		return 0, cmp.Or(err, error(problem.New(problem.Conflict, "no_mail")))
	}
	err = s.eachInvitee(ctx, actor, campaign, "invite_again", 0, wanted,
		func(tx *store.Tx, invitee Invitee, link model.PasswordLink) error {
			count++
			school := model.School{CampaignID: campaign.ID, Name: invitee.Post.School}
			return s.queue(ctx, tx, mailOfPost(invitee.Email, school, invitee.Post.Classes), true, link)
		})
	return count, err
}
