package accounts

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/base32"
	"errors"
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

// A refused password leaves its link unused, and judging one takes a turn from sign-ins.
var triesPerLink = ratelimit.Limit{Name: "tries per link", Hits: 30, Window: 15 * time.Minute}

func (s *Service) tokenHash(token string) []byte { return s.Keys.Hash("links", token) }

func (s *Service) addLink(ctx context.Context, tx *store.Tx, link model.PasswordLink) (token string, err error) {
	token, link.ExpiresAt = rand.Text(), s.Now().Add(LinkLifetime).UnixMilli()
	return token, tx.AddLink(ctx, s.tokenHash(token), link)
}

// TokenOf returns the token of a link that has a seed. A copy of the database doesn't tell it.
func (s *Service) TokenOf(seed string) string {
	const tokenBytes = 20
	return base32.StdEncoding.EncodeToString(s.Keys.Hash("link seeds", seed)[:tokenBytes])
}

// queue stores a mail. Its link is one that nobody else is shown, and so outlasts the role of whoever had it sent.
func (s *Service) queue(ctx context.Context, tx *store.Tx, mail model.Mail, withLink bool, link model.PasswordLink) error {
	mail.CreatedAt = s.Now().UnixMilli()
	if !withLink {
		return tx.QueueMail(ctx, mail, nil)
	}
	link.Email, link.Seed = mail.Email, cmp.Or(link.Seed, rand.Text())
	hash := s.tokenHash(s.TokenOf(link.Seed))
	return errors.Join(tx.AddLink(ctx, hash, link), tx.QueueMail(ctx, mail, hash))
}

// SetupToken returns the token of a link that creates the first administrator,
// or "" if there is one already.
func (s *Service) SetupToken(ctx context.Context) (token string, err error) {
	err = s.DB.Write(ctx, func(tx *store.Tx) error {
		exists, err := tx.HasAdministrator(ctx)
		if err == nil && !exists {
			token, err = s.addLink(ctx, tx, model.PasswordLink{Administrator: true})
		}
		return err
	})
	return token, err
}

// RecoveryToken returns the token of a link that creates or recovers an administrator, even one who has lost their second factor.
func (s *Service) RecoveryToken(ctx context.Context, actor access.Actor, typedEmail string) (token string, err error) {
	if err := actor.RequireAdministrator(); err != nil {
		return "", err
	}
	var check input.Checker
	email := ReadEmail(&check, typedEmail)
	if err := check.Problems.Err(); err != nil {
		return "", err
	}
	err = s.write(ctx, func(tx *store.Tx) error {
		if err := tx.DropLinks(ctx, email); err != nil {
			return err
		}
		if token, err = s.addLink(ctx, tx, model.PasswordLink{Email: email, Administrator: true, MadeBy: actor.ID}); err != nil {
			return err
		}
		return tx.Audit(ctx, actor.AuditEntry(s.Now(), "staff_reset", 0, email))
	})
	return token, err
}

func linkGone() error { return problem.New(problem.NotFound, "link_gone") }

// Link returns what a token is for. Looking doesn't use it up, since chat apps fetch links to preview them.
func (s *Service) Link(ctx context.Context, token string) (model.PasswordLink, error) {
	link, err := s.DB.Link(ctx, s.tokenHash(token), s.Now().UnixMilli())
	if errors.Is(err, store.ErrNotFound) {
		return link, linkGone()
	}
	return link, err
}

// Redeem uses a link to set a password, and signs the account in.
// The email address counts only for the link of the first administrator.
func (s *Service) Redeem(ctx context.Context, token, typedEmail, password string) (Session, error) {
	link, err := s.Link(ctx, token)
	if err != nil {
		return Session{}, err
	}
	if err := s.Throttle.Hit(ctx, triesPerLink, token); err != nil {
		return Session{}, err
	}
	var check input.Checker
	if link.Email == "" {
		link.Email = ReadEmail(&check, typedEmail)
	}
	owner, err := PersonAt(ctx, s.DB.Queries, link.Email)
	if err != nil {
		return Session{}, err
	}
	var refusal *problem.Problem
	if err := checkPassword(ctx, password, link.Email, owner.Name); errors.As(err, &refusal) {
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
		used, err := tx.UseLink(ctx, s.tokenHash(token))
		if err != nil {
			return err
		}
		if !used {
			return linkGone()
		}
		if staff, err = tx.SaveStaff(ctx, link.Email, hash, link.Administrator); err != nil {
			return err
		}
		if err := tx.NoteLinkMaker(ctx, staff.ID, link.MadeBy); err != nil {
			return err
		}
		if recovering := link.Administrator; recovering {
			if staff.SecondFactor, err = false, tx.DropSecondFactor(ctx, staff.ID); err != nil {
				return err
			}
		}
		// Once anyone has an account, the set-up links that earlier starts printed are void.
		if err := errors.Join(tx.DropLinks(ctx, link.Email), tx.DropLinks(ctx, "")); err != nil {
			return err
		}
		if err := s.Throttle.Forget(ctx, tx, triesPerAccount, link.Email); err != nil {
			return err
		}
		return tx.Audit(ctx, access.Actor{Email: link.Email}.AuditEntry(s.Now(), "staff_password", 0, ""))
	})
	return sessionOf(staff), err
}

// LinkAt returns the address of a token on the site at origin.
func LinkAt(origin, token string) string { return origin + paths.AdminLink(token) }
