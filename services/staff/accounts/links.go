package accounts

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/base32"
	"errors"
	"fmt"
	"time"

	"daka/services/core/access"
	"daka/services/core/ratelimit"
	"daka/services/domain/model"
	"daka/services/platform/input"
	"daka/services/platform/paths"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

// LinkLifetime is how long a one-time link works.
const LinkLifetime = 72 * time.Hour

// triesPerLink is needed because a refused password leaves its link usable, and each strength check competes with sign-ins.
var triesPerLink = ratelimit.Limit{Name: "tries per link", Hits: 30, Window: 15 * time.Minute}

func (s *Service) tokenHash(token string) []byte { return s.Keys.Hash("links", token) }

func (s *Service) addLink(ctx context.Context, tx *store.Tx, link model.PasswordLink) (string, error) {
	token := rand.Text()
	link.ExpiresAt = s.Now().Add(LinkLifetime).UnixMilli()
	if err := tx.AddPasswordLink(ctx, s.tokenHash(token), link); err != nil {
		return "", fmt.Errorf("storing the link: %w", err)
	}
	return token, nil
}

// TokenOf derives a link's token from its seed. It takes the installation's secret, so a copy of the database reveals no token.
func (s *Service) TokenOf(seed string) string {
	const tokenBytes = 20
	return base32.StdEncoding.EncodeToString(s.Keys.Hash("link seeds", seed)[:tokenBytes])
}

// mails reports whether this process can mail an account.
func (s *Service) mails(login string) bool { return s.SendsMail && !model.IsMobile(login) }

// queueMail adds a mail to the outbox, unless the account is named by a mobile number.
// Only the recipient sees its link, so the link outlasts the role of whoever had it sent.
func (s *Service) queueMail(ctx context.Context, tx *store.Tx, mail model.Mail, withLink bool, link model.PasswordLink) error {
	if model.IsMobile(mail.Email) {
		return nil
	}
	mail.CreatedAt = s.Now().UnixMilli()
	if !withLink {
		return tx.QueueMail(ctx, mail, nil)
	}
	link.Login = mail.Email
	link.Seed = cmp.Or(link.Seed, rand.Text())
	hash := s.tokenHash(s.TokenOf(link.Seed))
	if err := tx.AddPasswordLink(ctx, hash, link); err != nil {
		return fmt.Errorf("storing the mail's link: %w", err)
	}
	return tx.QueueMail(ctx, mail, hash)
}

// SetupToken returns the token of a link that creates the first administrator,
// or "" if there is one already.
func (s *Service) SetupToken(ctx context.Context) (token string, err error) {
	err = s.DB.Write(ctx, func(tx *store.Tx) error {
		exists, err := tx.HasAdministrator(ctx)
		if err != nil {
			return err
		}
		if exists {
			return nil
		}
		token, err = s.addLink(ctx, tx, model.PasswordLink{Administrator: true})
		return err
	})
	return token, err
}

// RecoveryHolder returns whom the caller of RecoveryToken must ask about first: somebody whose mobile number names an account that
// isn't an administrator's. The link would take that account over.
func (s *Service) RecoveryHolder(ctx context.Context, actor access.Actor, typedLogin string) (Holder, bool, error) {
	if err := actor.RequireAdministrator(); err != nil {
		return Holder{}, false, err
	}
	person, err := PersonByLogin(ctx, s.DB.Queries, normalizeLogin(typedLogin))
	holder, asks := person.HolderFor(actor)
	return holder, asks && !person.Administrator, err
}

// RecoveryToken returns the token of a link that creates or recovers an administrator, even one who has lost their second factor.
func (s *Service) RecoveryToken(ctx context.Context, actor access.Actor, typedLogin string) (token string, err error) {
	if err := actor.RequireAdministrator(); err != nil {
		return "", err
	}
	var check input.Checker
	login := ReadLogin(&check, typedLogin)
	if err := check.Problems.Err(); err != nil {
		return "", err
	}
	err = s.write(ctx, func(tx *store.Tx) error {
		if err := tx.DropPasswordLinks(ctx, login); err != nil {
			return err
		}
		if staff, err := tx.StaffByLogin(ctx, login); err == nil {
			if err := tx.UnlinkStaffWeChat(ctx, staff.ID); err != nil {
				return err
			}
		} else if !errors.Is(err, store.ErrNotFound) {
			return err
		}
		if token, err = s.addLink(ctx, tx, model.PasswordLink{Login: login, Administrator: true, MadeBy: actor.ID}); err != nil {
			return err
		}
		return tx.Audit(ctx, actor.AuditEntry(s.Now(), "staff_reset", 0, login))
	})
	return token, err
}

func linkGone() error { return problem.New(problem.NotFound, "link_gone") }

// Link returns the link of a token without using it up, since chat apps fetch links to preview them.
func (s *Service) Link(ctx context.Context, token string) (model.PasswordLink, error) {
	link, err := s.DB.PasswordLink(ctx, s.tokenHash(token), s.Now().UnixMilli())
	if errors.Is(err, store.ErrNotFound) {
		return link, linkGone()
	}
	return link, err
}

// Redeem uses a link to set a password, and signs the account in.
// typedLogin is read only for the set-up link, which names no account.
func (s *Service) Redeem(ctx context.Context, token, typedLogin, password string) (Session, error) {
	link, err := s.Link(ctx, token)
	if err != nil {
		return Session{}, err
	}
	if err := s.RateLimits.Hit(ctx, triesPerLink, token); err != nil {
		return Session{}, err
	}
	var check input.Checker
	if link.Login == "" {
		link.Login = ReadLogin(&check, typedLogin)
	}
	owner, err := PersonByLogin(ctx, s.DB.Queries, link.Login)
	if err != nil {
		return Session{}, err
	}
	contacts, err := s.DB.ContactsOf(ctx, owner.ID)
	if err != nil {
		return Session{}, fmt.Errorf("loading the account's numbers: %w", err)
	}
	var refusal *problem.Problem
	if err := checkPassword(ctx, password, link.Login, owner.Name, contacts...); errors.As(err, &refusal) {
		check.Problems.Add(refusal)
	} else if err != nil {
		return Session{}, err
	}
	if err := check.Problems.Err(); err != nil {
		return Session{}, err
	}
	hash, err := hashPassword(ctx, password)
	if err != nil {
		return Session{}, err
	}
	var staff model.Staff
	err = s.write(ctx, func(tx *store.Tx) error {
		staff, err = s.setPassword(ctx, tx, token, link, hash)
		return err
	})
	if err != nil {
		return Session{}, err
	}
	return sessionOf(staff), nil
}

// setPassword uses a link up, and stores the password's hash in the link's account.
func (s *Service) setPassword(ctx context.Context, tx *store.Tx, token string, link model.PasswordLink, hash string) (model.Staff, error) {
	used, err := tx.UsePasswordLink(ctx, s.tokenHash(token))
	if err != nil {
		return model.Staff{}, fmt.Errorf("using the link: %w", err)
	}
	if !used {
		return model.Staff{}, linkGone()
	}
	staff, err := tx.SaveStaff(ctx, link.Login, hash, link.Administrator)
	if err != nil {
		return model.Staff{}, fmt.Errorf("storing the password: %w", err)
	}
	if err := tx.NoteLinkMaker(ctx, staff.ID, link.MadeBy); err != nil {
		return model.Staff{}, fmt.Errorf("storing the link's maker: %w", err)
	}
	if link.Administrator { // a recovery link must also work for someone who has lost their phone
		if err := tx.DropSecondFactor(ctx, staff.ID); err != nil {
			return model.Staff{}, fmt.Errorf("removing the second factor: %w", err)
		}
		staff.SecondFactor = false
	}
	if err := tx.DropPasswordLinks(ctx, link.Login); err != nil {
		return model.Staff{}, fmt.Errorf("deleting the account's links: %w", err)
	}
	// Once anyone has an account, the set-up links that earlier starts printed are void.
	if err := tx.DropPasswordLinks(ctx, ""); err != nil {
		return model.Staff{}, fmt.Errorf("deleting set-up links: %w", err)
	}
	if err := s.RateLimits.Forget(ctx, tx, triesPerAccount, link.Login); err != nil {
		return model.Staff{}, fmt.Errorf("resetting the count of attempts: %w", err)
	}
	return staff, tx.Audit(ctx, access.Actor{Login: link.Login}.AuditEntry(s.Now(), "staff_password", 0, ""))
}

// LinkAt returns the URL of a token's link on the site at origin.
func LinkAt(origin, token string) string { return origin + paths.AdminLink(token) }
