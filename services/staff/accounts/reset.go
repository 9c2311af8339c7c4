package accounts

import (
	"context"
	"time"

	"daka/services/core/access"
	"daka/services/core/ratelimit"
	"daka/services/domain/model"
	"daka/services/platform/input"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

// Reset makes a link with which a person can choose a new password. Only administrators may, for any account.
func (s *Service) Reset(ctx context.Context, actor access.Actor, staffID int64) (handover Handover, err error) {
	if err := actor.RequireAdministrator(); err != nil {
		return handover, err
	}
	err = s.write(ctx, func(tx *store.Tx) error {
		person, err := findPerson(ctx, tx.Queries, staffID)
		if err != nil {
			return err
		}
		handover, err = s.reset(ctx, tx, actor, person, 0)
		return err
	})
	return handover, err
}

// ResetInSchool is Reset for one of a school's staff, which its coordinator may do too.
func (s *Service) ResetInSchool(
	ctx context.Context, actor access.Actor, campaignID, schoolID, staffID int64,
) (handover Handover, err error) {
	err = s.write(ctx, func(tx *store.Tx) error {
		person, err := findSchoolStaff(ctx, tx.Queries, actor, campaignID, schoolID, staffID)
		if err != nil {
			return err
		}
		if !person.MayReset(actor, schoolID) {
			return problem.New(problem.Forbidden, "reset_needs_administrator")
		}
		handover, err = s.reset(ctx, tx, actor, person, campaignID)
		return err
	})
	return handover, err
}

// findSchoolStaff returns one of the staff of a school that the actor manages.
func findSchoolStaff(ctx context.Context, q store.Queries, actor access.Actor, campaignID, schoolID, staffID int64) (Person, error) {
	if _, err := actor.School(ctx, q, access.Coordinator, campaignID, schoolID); err != nil {
		return Person{}, err
	}
	person, err := findPerson(ctx, q, staffID)
	if err != nil {
		return Person{}, err
	}
	if _, held := person.RoleInSchool(schoolID); !held {
		return Person{}, noPerson()
	}
	return person, nil
}

func (s *Service) reset(ctx context.Context, tx *store.Tx, actor access.Actor, person Person, campaignID int64) (Handover, error) {
	if err := tx.UnlinkStaffWeChat(ctx, person.ID); err != nil {
		return Handover{}, err
	}
	if err := tx.DropPasswordLinks(ctx, person.Login); err != nil {
		return Handover{}, err
	}
	token, err := s.addLink(ctx, tx, model.PasswordLink{Login: person.Login, MadeBy: actor.ID})
	if err != nil {
		return Handover{}, err
	}
	if s.mails(person.Login) {
		if err := s.queueReset(ctx, tx, person.Login, LinkLifetime); err != nil {
			return Handover{}, err
		}
	}
	entry := actor.AuditEntry(s.Now(), "staff_reset", campaignID, person.Login)
	return Handover{Login: person.Login, Token: token, Invited: person.Invited, Mailed: s.mails(person.Login)}, tx.Audit(ctx, entry)
}

func (s *Service) queueReset(ctx context.Context, tx *store.Tx, login string, lifetime time.Duration) error {
	return s.queueMail(ctx, tx, model.Mail{Email: login}, true, model.PasswordLink{ExpiresAt: s.Now().Add(lifetime).UnixMilli()})
}

// OwnResetLifetime is how long a link from the "forgot password" page works.
const OwnResetLifetime = 2 * time.Hour

var (
	resetsPerAccount = ratelimit.Limit{Name: "resets per account", Hits: 3, Window: time.Hour}
	resetsPerAddress = ratelimit.Limit{Name: "resets per address", Hits: 60, Overall: 3_000, Window: time.Hour}
)

// MailReset mails a password link to an account's own address. Anyone can ask for it, so it answers the same whether or not
// the account exists, and it ends no session or link.
func (s *Service) MailReset(ctx context.Context, typedLogin, address string) error {
	var check input.Checker
	login := ReadLogin(&check, typedLogin)
	if !s.SendsMail {
		return problem.New(problem.Conflict, "no_mail")
	}
	if err := check.Problems.Err(); err != nil {
		return err
	}
	if model.IsMobile(login) {
		return problem.InField("email", "forgot_mobile")
	}
	if err := s.RateLimits.Hit(ctx, resetsPerAddress, address); err != nil {
		return err
	}
	if err := s.RateLimits.Hit(ctx, resetsPerAccount, login); err != nil {
		return err
	}
	return s.write(ctx, func(tx *store.Tx) error {
		person, err := PersonByLogin(ctx, tx.Queries, login)
		if err != nil {
			return err
		}
		if !person.exists() {
			return nil
		}
		return s.queueReset(ctx, tx, login, OwnResetLifetime)
	})
}
