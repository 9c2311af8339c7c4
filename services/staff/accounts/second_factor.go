package accounts

import (
	"context"
	"crypto/cipher"
	"crypto/rand"
	"encoding/base32"
	"errors"
	"fmt"
	"net/url"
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
	secretBytes        = 20
	recoveryCodeCount  = 10
	recoveryCodeLength = 10
)

var triesOfSecondFactor = ratelimit.Limit{Name: "tries of a second factor", Hits: 10, Window: 15 * time.Minute}

// Authenticator holds the TOTP secret from which an authenticator app makes an account's codes.
type Authenticator struct {
	Secret string // base 32
	URL    string // for a QR code
}

// NewAuthenticator returns an Authenticator for the secret that the form showed before, or else for a new one. It stores nothing.
func NewAuthenticator(site, login, shown string) (Authenticator, error) {
	issuer := strings.ReplaceAll(site, ":", " ") // apps split the label at its first colon, even an escaped one
	appSecret := shown
	if !validSecret.MatchString(shown) {
		random := make([]byte, secretBytes)
		if _, err := rand.Read(random); err != nil {
			return Authenticator{}, fmt.Errorf("drawing a secret: %w", err)
		}
		appSecret = base32.StdEncoding.EncodeToString(random)
	}
	// totp.Generate would leave & and + in the issuer unescaped.
	address := fmt.Sprintf("otpauth://totp/%[1]s:%[2]s?secret=%[3]s&issuer=%[1]s", escapeAll(issuer), escapeAll(login), appSecret)
	return Authenticator{Secret: appSecret, URL: address}, nil
}

// escapeAll is url.QueryEscape with %20 for a space, since some apps show a + as it is.
func escapeAll(text string) string { return strings.ReplaceAll(url.QueryEscape(text), "+", "%20") }

var validSecret = regexp.MustCompile(`^[A-Z2-7]{32}$`)

// stepOf returns the TOTP time step of a typed code, or 0 if the code is wrong. The app's clock may be one step off either way.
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

// withSecondFactor runs work if typed is a code from the account's app, or one of its recovery codes. Each code works once.
func (s *Service) withSecondFactor(ctx context.Context, staffID int64, typed string, work func(*store.Tx) error) error {
	if err := s.RateLimits.Hit(ctx, triesOfSecondFactor, fmt.Sprint(staffID)); err != nil {
		return err
	}
	return s.write(ctx, func(tx *store.Tx) error {
		if err := s.useCode(ctx, tx, staffID, typed); err != nil {
			return err
		}
		if err := s.RateLimits.Forget(ctx, tx, triesOfSecondFactor, fmt.Sprint(staffID)); err != nil {
			return fmt.Errorf("resetting the count of attempts: %w", err)
		}
		return work(tx)
	})
}

// useCode checks an app's code or a recovery code, and marks it as used.
func (s *Service) useCode(ctx context.Context, tx *store.Tx, staffID int64, typed string) error {
	factor, err := tx.SecondFactor(ctx, staffID)
	if errors.Is(err, store.ErrNotFound) {
		return problem.New(problem.Conflict, "second_factor_off")
	}
	if err != nil {
		return fmt.Errorf("loading the second factor: %w", err)
	}
	appSecret, err := s.factorCipher(staffID).Open(nil, nil, factor.EncryptedSecret, nil)
	if err != nil {
		return fmt.Errorf("decrypting the second factor: %w", err)
	}
	if code, isRecovery := secret.ParseReadable(typed, recoveryCodeLength); isRecovery {
		unused, err := tx.UseRecoveryCode(ctx, staffID, s.recoveryHash(code))
		if err != nil {
			return fmt.Errorf("using the recovery code: %w", err)
		}
		if !unused {
			return problem.InField("code", "second_factor_wrong")
		}
		return nil
	}
	step := s.stepOf(typed, string(appSecret))
	if step == 0 {
		return problem.InField("code", "second_factor_wrong")
	}
	unused, err := tx.UseTOTPStep(ctx, staffID, step)
	if err != nil {
		return fmt.Errorf("using the code: %w", err)
	}
	if !unused {
		return problem.InField("code", "second_factor_used")
	}
	return nil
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

// RecoveryCodesLeft counts the actor's unused recovery codes.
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
	if _, err := s.SignIn(ctx, actor.Login, password, address); err != nil {
		return nil, err
	}
	err = s.write(ctx, func(tx *store.Tx) error {
		err := tx.AddSecondFactor(ctx, actor.ID, s.factorCipher(actor.ID).Seal(nil, nil, []byte(appSecret), nil), step)
		if errors.Is(err, store.ErrDuplicate) {
			return problem.New(problem.Conflict, "second_factor_on")
		}
		if err != nil {
			return fmt.Errorf("storing the second factor: %w", err)
		}
		recoveryCodes, err = s.newRecoveryCodes(ctx, tx, actor, "second_factor_add")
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
		codes = append(codes, code[:recoveryCodeLength/2]+"-"+code[recoveryCodeLength/2:])
		hashes = append(hashes, s.recoveryHash(code))
	}
	if err := tx.SetRecoveryCodes(ctx, actor.ID, hashes); err != nil {
		return nil, fmt.Errorf("storing recovery codes: %w", err)
	}
	return codes, tx.Audit(ctx, actor.AuditEntry(s.Now(), action, 0, ""))
}

// turnOffSecondFactor also ends the account's sessions and its link to WeChat, since the phone that was lost may be signed in.
func (s *Service) turnOffSecondFactor(ctx context.Context, tx *store.Tx, actor access.Actor, staffID int64, login string) error {
	if err := tx.DropSecondFactor(ctx, staffID); err != nil {
		return err
	}
	if err := tx.UnlinkStaffWeChat(ctx, staffID); err != nil {
		return err
	}
	if err := tx.RevokeStaffSessions(ctx, staffID); err != nil {
		return err
	}
	return tx.Audit(ctx, actor.AuditEntry(s.Now(), "second_factor_remove", 0, login))
}

// RemoveOwnSecondFactor turns the actor's second factor off. It returns a new session, which is then the account's only one.
func (s *Service) RemoveOwnSecondFactor(ctx context.Context, actor access.Actor, code string) (session Session, err error) {
	err = s.withSecondFactor(ctx, actor.ID, code, func(tx *store.Tx) error {
		if err := s.turnOffSecondFactor(ctx, tx, actor, actor.ID, actor.Login); err != nil {
			return err
		}
		staff, err := tx.Staff(ctx, actor.ID)
		if err != nil {
			return err
		}
		session = sessionOf(staff)
		return nil
	})
	return session, err
}

// RemoveSecondFactor turns off the second factor of a colleague who has lost it, and signs them out.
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
		return s.turnOffSecondFactor(ctx, tx, actor, staffID, person.Login)
	})
}
