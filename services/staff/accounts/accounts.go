// Package accounts signs staff in, manages their roles, and issues the one-time links that set their passwords.
// Start at SignIn for sessions, and at giveRole for invitations.
package accounts

import (
	"context"
	"errors"
	"fmt"
	"time"

	"daka/services/core/access"
	"daka/services/core/ratelimit"
	"daka/services/domain/model"
	"daka/services/platform/problem"
	"daka/services/platform/secret"
	"daka/services/storage/store"
)

var (
	triesPerAccount = ratelimit.Limit{Name: "tries per account", Hits: 10, Window: 15 * time.Minute}
	// A whole school shares one IP address, so this limit is loose.
	failuresPerAddress = ratelimit.Limit{Name: "failures per address", Hits: 200, Overall: 10_000, Window: 15 * time.Minute}
)

// Service manages staff accounts.
type Service struct {
	DB         *store.DB
	Keys       *secret.Keys
	RateLimits ratelimit.Counter
	Now        func() time.Time
	// SendsMail reports whether this process has a mail server.
	SendsMail bool
}

// Session identifies a signed-in account. It ends when the account's session version changes.
type Session struct {
	StaffID, Version int64
	// Pending marks a sign-in that grants no access until Confirm has checked its second factor.
	Pending bool
}

func sessionOf(staff model.Staff) Session {
	return Session{StaffID: staff.ID, Version: staff.SessionVersion, Pending: staff.SecondFactor}
}

// SignIn checks a login and password.
func (s *Service) SignIn(ctx context.Context, login, password, address string) (Session, error) {
	login = normalizeLogin(login)
	if err := s.RateLimits.Check(ctx, failuresPerAddress, address); err != nil {
		return Session{}, err
	}
	// The attempt is counted before the password is checked, so that simultaneous guesses can't slip past the limit.
	if err := s.RateLimits.Hit(ctx, triesPerAccount, login); err != nil {
		return Session{}, err
	}
	staff, err := s.DB.StaffByLogin(ctx, login)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return Session{}, fmt.Errorf("loading the account: %w", err)
	}
	matches, err := passwordMatches(ctx, password, staff.PasswordHash)
	if err != nil {
		return Session{}, err
	}
	if !matches {
		if err := s.RateLimits.Hit(ctx, failuresPerAddress, address); err != nil {
			return Session{}, err
		}
		return Session{}, problem.InField("password", "wrong_password")
	}
	err = s.DB.Write(ctx, func(tx *store.Tx) error { return s.RateLimits.Forget(ctx, tx, triesPerAccount, login) })
	if err != nil {
		return Session{}, fmt.Errorf("resetting the count of attempts: %w", err)
	}
	return sessionOf(staff), nil
}

// Resume returns the actor of a session, with their roles. It refuses a session that has ended or is pending.
func (s *Service) Resume(ctx context.Context, session Session) (access.Actor, error) {
	staff, err := s.DB.Staff(ctx, session.StaffID)
	if errors.Is(err, store.ErrNotFound) {
		return access.Actor{}, signedOut()
	}
	if err != nil {
		return access.Actor{}, fmt.Errorf("loading the account: %w", err)
	}
	if staff.SessionVersion != session.Version || session.Pending {
		return access.Actor{}, signedOut()
	}
	actor := access.Actor{
		ID: staff.ID, Login: staff.Login, Name: staff.Name, Administrator: staff.Administrator, SecondFactor: staff.SecondFactor,
	}
	if staff.Administrator {
		return actor, nil
	}
	assignments, err := s.DB.Assignments(ctx, staff)
	if err != nil {
		return access.Actor{}, fmt.Errorf("loading campaign roles: %w", err)
	}
	actor.Assignments = assignments[staff.ID]
	if actor.Grants, err = s.DB.Grants(ctx, staff.ID); err != nil {
		return access.Actor{}, fmt.Errorf("loading school roles: %w", err)
	}
	return actor, nil
}

func signedOut() error { return problem.New(problem.SignedOut, "signed_out") }

// SignOut ends all of an account's sessions, since staff often share computers.
func (s *Service) SignOut(ctx context.Context, actor access.Actor) error {
	return s.DB.Write(ctx, func(tx *store.Tx) error { return tx.RevokeStaffSessions(ctx, actor.ID) })
}

// write runs a change to accounts, roles or links under the staff lock, so that what it has checked stays true until it commits.
func (s *Service) write(ctx context.Context, work func(tx *store.Tx) error) error {
	return s.DB.Write(ctx, func(tx *store.Tx) error {
		if err := tx.LockStaff(ctx); err != nil {
			return fmt.Errorf("locking staff: %w", err)
		}
		return work(tx)
	})
}
