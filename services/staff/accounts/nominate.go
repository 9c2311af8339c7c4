package accounts

import (
	"context"
	"fmt"
	"slices"
	"time"

	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/services/storage/store"
)

const minLaunchLinkLifetime = 14 * 24 * time.Hour

// launchLink returns a link that lasts until the campaign begins, and at least two weeks.
func (s *Service) launchLink(campaign *model.Campaign) model.PasswordLink {
	until := max(s.Now().Add(minLaunchLinkLifetime).UnixMilli(), campaign.First.Start(campaign.Zone).UnixMilli())
	return model.PasswordLink{CampaignID: campaign.ID, ExpiresAt: until}
}

// Nominee is a person whom a spreadsheet names as a school's coordinator or, if Classes is set, as a teacher.
type Nominee struct {
	School      model.School
	Login, Name string
	Classes     []string
	HolderKey   string // see Holder
}

// Nominate gives a nominee their role. The caller must hold the staff lock and have checked the actor's permission.
// The mail is queued even without a mail server, because a command can't know whether the site has one.
func (s *Service) Nominate(ctx context.Context, tx *store.Tx, actor access.Actor, campaign *model.Campaign, n Nominee) error {
	if n.Classes == nil {
		n.Classes = []string{""}
	}
	role := newSchoolRole(ctx, tx, n.Login, n.School, n.Classes)
	role.holderKey = n.HolderKey
	person, voided, err := s.giveRole(ctx, tx, actor, role)
	if err != nil {
		return err
	}
	if person.Name == "" {
		if err := tx.NameStaff(ctx, person.ID, n.Name); err != nil {
			return fmt.Errorf("storing the name: %w", err)
		}
	}
	if err := s.queueMail(ctx, tx, role.mail, person.Invited || voided, s.launchLink(campaign)); err != nil {
		return err
	}
	return tx.Audit(ctx, actor.AuditEntry(s.Now(), "invite_"+role.mail.Role, campaign.ID, roleDetail(n.Login, n.School.Name, n.Classes...)))
}

// Withdraw removes a school role, or some of its classes. The caller must hold the staff lock.
func (s *Service) Withdraw(
	ctx context.Context, tx *store.Tx, actor access.Actor, person Person, schoolRole model.SchoolRole, classes []string,
) error {
	entry := actor.AuditEntry(s.Now(), "remove_role", schoolRole.CampaignID, roleDetail(person.Login, schoolRole.School, classes...))
	if len(classes) == len(schoolRole.Classes) {
		if err := tx.DropGrants(ctx, person.ID, schoolRole.SchoolID, ""); err != nil {
			return err
		}
		return afterRemoval(ctx, tx, person, entry)
	}
	// The invitation's link stays, and opens the classes that are left.
	if err := tx.DropClasses(ctx, person.ID, schoolRole.SchoolID, classes); err != nil {
		return err
	}
	kept := slices.DeleteFunc(slices.Clone(schoolRole.Classes), func(class string) bool { return slices.Contains(classes, class) })
	school := model.School{CampaignID: schoolRole.CampaignID, Name: schoolRole.School}
	if err := tx.CorrectMailPlace(ctx, schoolRoleMail(person.Login, school, kept)); err != nil {
		return fmt.Errorf("correcting the invitation's mail: %w", err)
	}
	return tx.Audit(ctx, entry)
}
