package accounts

import (
	"cmp"
	"context"
	"crypto/cipher"
	"encoding/base32"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/pquerna/otp"
	"github.com/pquerna/otp/totp"

	"daka/services/core/access"
	"daka/services/core/ratelimit"
	"daka/services/platform/input"
	"daka/services/platform/problem"
	"daka/services/platform/secret"
	"daka/services/storage/store"
)

const (
	stepLength         = 30 * time.Second
	recoveryCodeCount  = 10
	recoveryCodeLength = 10
)

var triesOfSecondFactor = ratelimit.Limit{Name: "tries of a second factor", Hits: 10, Window: 15 * time.Minute}

// Authenticator is what an app needs to make an account's codes.
type Authenticator struct {
	Secret string // base 32
	URL    string // for a QR code
}

// NewAuthenticator returns the authenticator of a secret that was shown before, or else a new one. It stores nothing.
func NewAuthenticator(site, email, shown string) (Authenticator, error) {
	options := totp.GenerateOpts{Issuer: strings.ReplaceAll(site, ":", " "), AccountName: email}
	if validSecret.MatchString(shown) {
		options.Secret, _ = base32.StdEncoding.DecodeString(shown) // the pattern is the stricter test
	}
	key, err := totp.Generate(options)
	if err != nil {
		return Authenticator{}, err
	}
	return Authenticator{Secret: key.Secret(), URL: key.URL()}, nil
}

var validSecret = regexp.MustCompile(`^[A-Z2-7]{32}$`)

// stepOf returns the period in which an app shows a code, allowing its clock one period either way, or 0.
func (s *Service) stepOf(typed, appSecret string) int64 {
	code := strings.ReplaceAll(input.Narrow(typed), " ", "")
	for _, drift := range []time.Duration{0, -stepLength, stepLength} {
		at := s.Now().Add(drift)
		if right, _ := totp.ValidateCustom(code, appSecret, at, totp.ValidateOpts{Digits: otp.DigitsSix}); right {
			return at.Unix() / int64(stepLength.Seconds())
		}
	}
	return 0
}

func (s *Service) factorCipher(staffID int64) cipher.AEAD {
	return s.Keys.Cipher("second factor", fmt.Sprint(staffID))
}

func (s *Service) recoveryHash(code string) []byte { return s.Keys.Hash("recovery code", code) }

// withSecondFactor runs work if typed is a code of the account's app or one of its recovery codes. Each works once.
func (s *Service) withSecondFactor(ctx context.Context, staffID int64, typed string, work func(*store.Tx) error) error {
	if err := s.Throttle.Hit(ctx, triesOfSecondFactor, fmt.Sprint(staffID)); err != nil {
		return err
	}
	return s.write(ctx, func(tx *store.Tx) error {
		factor, err := tx.SecondFactor(ctx, staffID)
		if errors.Is(err, store.ErrNotFound) {
			return problem.New(problem.Conflict, "second_factor_off")
		}
		if err != nil {
			return err
		}
		appSecret, err := s.factorCipher(staffID).Open(nil, nil, factor.EncryptedSecret, nil)
		if err != nil {
			return err
		}
		refusal, unused := problem.InField("code", "second_factor_wrong"), false
		if code, isRecovery := secret.ParseReadable(typed, recoveryCodeLength); isRecovery {
			unused, err = tx.UseRecoveryCode(ctx, staffID, s.recoveryHash(code))
		} else if step := s.stepOf(typed, string(appSecret)); step != 0 {
			refusal = problem.InField("code", "second_factor_used")
			unused, err = tx.UseStep(ctx, staffID, step)
		}
		if err != nil || !unused {
			return cmp.Or(err, error(refusal))
		}
		return errors.Join(s.Throttle.Forget(ctx, tx, triesOfSecondFactor, fmt.Sprint(staffID)), work(tx))
	})
}

// Confirm completes a pending sign-in with a code.
func (s *Service) Confirm(ctx context.Context, pending Session, code string) (Session, error) {
	session := Session{StaffID: pending.StaffID, Version: pending.Version}
	if _, err := s.Resume(ctx, session); err != nil {
		return Session{}, err
	}
	if err := s.withSecondFactor(ctx, session.StaffID, code, func(*store.Tx) error { return nil }); err != nil {
		return Session{}, err
	}
	return session, nil
}

// RecoveryCodesLeft counts those of the actor's recovery codes that are unused.
func (s *Service) RecoveryCodesLeft(ctx context.Context, actor access.Actor) (int, error) {
	factor, err := s.DB.SecondFactor(ctx, actor.ID)
	if errors.Is(err, store.ErrNotFound) {
		return 0, nil
	}
	return factor.RecoveryCodes, err
}

// AddSecondFactor turns the actor's second factor on, and returns its recovery codes. It asks for the password,
// or whoever found a computer signed in could lock its owner out.
func (s *Service) AddSecondFactor(
	ctx context.Context, actor access.Actor, appSecret, code, password, address string,
) (recoveryCodes []string, err error) {
	step := s.stepOf(code, appSecret)
	if step == 0 || !validSecret.MatchString(appSecret) {
		return nil, problem.InField("code", "second_factor_unmatched")
	}
	if _, err := s.SignIn(ctx, actor.Email, password, address); err != nil {
		return nil, err
	}
	err = s.write(ctx, func(tx *store.Tx) error {
		err := tx.AddSecondFactor(ctx, actor.ID, s.factorCipher(actor.ID).Seal(nil, nil, []byte(appSecret), nil), step)
		if errors.Is(err, store.ErrDuplicate) {
			return problem.New(problem.Conflict, "second_factor_on")
		}
		if err == nil {
			recoveryCodes, err = s.newRecoveryCodes(ctx, tx, actor, "second_factor_add")
		}
		return err
	})
	return recoveryCodes, err
}

// RenewRecoveryCodes replaces the actor's recovery codes.
func (s *Service) RenewRecoveryCodes(ctx context.Context, actor access.Actor, code string) (recoveryCodes []string, err error) {
	err = s.withSecondFactor(ctx, actor.ID, code, func(tx *store.Tx) (err error) {
		recoveryCodes, err = s.newRecoveryCodes(ctx, tx, actor, "recovery_codes")
		return err
	})
	return recoveryCodes, err
}

func (s *Service) newRecoveryCodes(ctx context.Context, tx *store.Tx, actor access.Actor, action string) (codes []string, err error) {
	var hashes [][]byte
	for range recoveryCodeCount {
		code := secret.Readable(recoveryCodeLength)
		codes, hashes = append(codes, code[:recoveryCodeLength/2]+"-"+code[recoveryCodeLength/2:]), append(hashes, s.recoveryHash(code))
	}
	return codes, errors.Join(tx.SetRecoveryCodes(ctx, actor.ID, hashes), tx.Audit(ctx, actor.AuditEntry(s.Now(), action, 0, "")))
}

// turnOffSecondFactor also ends the account's sessions, since the phone that was lost may be signed in.
func (s *Service) turnOffSecondFactor(ctx context.Context, tx *store.Tx, actor access.Actor, staffID int64, email string) error {
	if err := tx.DropSecondFactor(ctx, staffID); err != nil {
		return err
	}
	if err := tx.RevokeStaffSessions(ctx, staffID); err != nil {
		return err
	}
	return tx.Audit(ctx, actor.AuditEntry(s.Now(), "second_factor_remove", 0, email))
}

// RemoveOwnSecondFactor turns the actor's second factor off. It returns a new session, which is then the account's only one.
func (s *Service) RemoveOwnSecondFactor(ctx context.Context, actor access.Actor, code string) (session Session, err error) {
	err = s.withSecondFactor(ctx, actor.ID, code, func(tx *store.Tx) error {
		if err := s.turnOffSecondFactor(ctx, tx, actor, actor.ID, actor.Email); err != nil {
			return err
		}
		staff, err := tx.Staff(ctx, actor.ID)
		session = sessionOf(staff)
		return err
	})
	return session, err
}

// RemoveSecondFactor turns off that of a colleague who has lost it, and signs them out.
func (s *Service) RemoveSecondFactor(ctx context.Context, actor access.Actor, staffID int64) error {
	if err := actor.RequireAdministrator(); err != nil {
		return err
	}
	if staffID == actor.ID {
		return problem.New(problem.Conflict, "second_factor_own")
	}
	return s.write(ctx, func(tx *store.Tx) error {
		person, err := findPerson(ctx, tx.Queries, staffID)
		if err != nil {
			return err
		}
		return s.turnOffSecondFactor(ctx, tx, actor, staffID, person.Email)
	})
}
