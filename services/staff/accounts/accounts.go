// Package accounts signs staff in, manages their roles, and gives out the one-time links that set their passwords.
package accounts

import (
	"context"
	"errors"
	"net/mail"
	"strings"
	"time"

	"daka/services/core/access"
	"daka/services/core/ratelimit"
	"daka/services/domain/model"
	"daka/services/platform/input"
	"daka/services/platform/problem"
	"daka/services/platform/secret"
	"daka/services/storage/store"
)

var (
	triesPerAccount = ratelimit.Limit{Name: "tries per account", Hits: 10, Window: 15 * time.Minute}
	// A whole school shares one address, so this limit is loose.
	failuresPerAddress = ratelimit.Limit{Name: "failures per address", Hits: 200, Overall: 10_000, Window: 15 * time.Minute}
)

// Service manages staff accounts.
type Service struct {
	DB       *store.DB
	Keys     *secret.Keys
	Throttle ratelimit.Counter
	Now      func() time.Time
	// Mails says that this server sends mail.
	Mails bool
}

// Session identifies a signed-in account. It ends when the account's version moves on.
type Session struct {
	StaffID, Version int64
	// Pending marks a sign-in that opens nothing until Confirm has had its second factor.
	Pending bool
}

func sessionOf(staff model.Staff) Session {
	return Session{StaffID: staff.ID, Version: staff.SessionVersion, Pending: staff.SecondFactor}
}

func normalEmail(typed string) string { return strings.ToLower(input.Narrow(typed)) }

// ReadEmail reads the field "email".
func ReadEmail(check *input.Checker, typed string) string {
	const maxEmail = 254
	email := normalEmail(typed)
	if parsed, err := mail.ParseAddress(email); err != nil || parsed.Address != email || len(email) > maxEmail {
		check.Fail("email", "bad_email")
	}
	return email
}

// SignIn checks an email address and password.
func (s *Service) SignIn(ctx context.Context, email, password, address string) (Session, error) {
	email = normalEmail(email)
	if err := s.Throttle.Check(ctx, failuresPerAddress, address); err != nil {
		return Session{}, err
	}
	// The try is counted before it is judged, so that simultaneous guesses can't slip past the limit.
	if err := s.Throttle.Hit(ctx, triesPerAccount, email); err != nil {
		return Session{}, err
	}
	staff, err := s.DB.StaffByEmail(ctx, email)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return Session{}, err
	}
	matches, err := passwordMatches(ctx, password, staff.PasswordHash)
	if err != nil {
		return Session{}, err
	}
	if !matches {
		if err := s.Throttle.Hit(ctx, failuresPerAddress, address); err != nil {
			return Session{}, err
		}
		return Session{}, problem.InField("password", "wrong_password")
	}
	return sessionOf(staff), s.DB.Write(ctx, func(tx *store.Tx) error {
		return s.Throttle.Forget(ctx, tx, triesPerAccount, email)
	})
}

// Resume returns who is acting in a session, unless it has ended.
func (s *Service) Resume(ctx context.Context, session Session) (access.Actor, error) {
	staff, err := s.DB.Staff(ctx, session.StaffID)
	if errors.Is(err, store.ErrNotFound) || err == nil && (staff.SessionVersion != session.Version || session.Pending) {
		return access.Actor{}, problem.New(problem.SignedOut, "signed_out")
	}
	actor := access.Actor{ID: staff.ID, Email: staff.Email, Administrator: staff.Administrator, SecondFactor: staff.SecondFactor}
	if err != nil || staff.Administrator {
		return actor, err
	}
	assignments, assignmentsErr := s.DB.Assignments(ctx, staff)
	actor.Assignments = assignments[staff.ID]
	actor.Grants, err = s.DB.Grants(ctx, staff.ID)
	return actor, errors.Join(assignmentsErr, err)
}

// SignOut ends all of an account's sessions, since staff often share computers.
func (s *Service) SignOut(ctx context.Context, actor access.Actor) error {
	return s.DB.Write(ctx, func(tx *store.Tx) error { return tx.RevokeStaffSessions(ctx, actor.ID) })
}
