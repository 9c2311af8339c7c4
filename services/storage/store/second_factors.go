package store

import (
	"context"

	"daka/services/domain/model"
)

// SecondFactor returns an account's second factor, or ErrNotFound.
func (q Queries) SecondFactor(ctx context.Context, staffID int64) (model.SecondFactor, error) {
	return one(ctx, q, func(f *model.SecondFactor) []any { return []any{&f.EncryptedSecret, &f.RecoveryCodes} }, `
		SELECT sealed_secret, (SELECT count(*) FROM recovery_codes WHERE staff_id = $1) FROM second_factors WHERE staff_id = $1`, staffID)
}

// AddSecondFactor stores an account's second factor, or returns ErrDuplicate if it has one. Step is the TOTP time step that was just
// used.
func (tx *Tx) AddSecondFactor(ctx context.Context, staffID int64, encryptedSecret []byte, step int64) error {
	_, err := tx.insertID(ctx, `
		INSERT INTO second_factors (staff_id, sealed_secret, last_step) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING RETURNING staff_id`,
		staffID, encryptedSecret, step)
	if err != nil {
		return err
	}
	return tx.note(ctx, SecondFactorAdded, staffID)
}

// DropSecondFactor removes an account's second factor with its recovery codes.
func (tx *Tx) DropSecondFactor(ctx context.Context, staffID int64) error {
	return tx.runNoted(ctx, SecondFactorRemoved, staffID)
}

// UseTOTPStep marks a TOTP time step as used. It reports false if a code of this step, or of a later one, was used before.
func (tx *Tx) UseTOTPStep(ctx context.Context, staffID, step int64) (bool, error) {
	return tx.affects(ctx, `UPDATE second_factors SET last_step = $2 WHERE staff_id = $1 AND last_step < $2`, staffID, step)
}

// SetRecoveryCodes replaces the hashes of an account's recovery codes.
func (tx *Tx) SetRecoveryCodes(ctx context.Context, staffID int64, hashes [][]byte) error {
	if err := tx.dropNoted(ctx, RecoveryCodesEnded, `staff_id = $1`, staffID); err != nil {
		return err
	}
	return insertAll(ctx, tx, `INSERT INTO recovery_codes (staff_id, hash)`, hashes, func(hash []byte) []any { return []any{staffID, hash} })
}

// UseRecoveryCode deletes a recovery code, and reports whether the account had it.
func (tx *Tx) UseRecoveryCode(ctx context.Context, staffID int64, hash []byte) (bool, error) {
	return tx.deleteNoted(ctx, RecoveryCodesEnded, `staff_id = $1 AND hash = $2`, staffID, hash)
}

// RequireSecondFactor stores whether administrators must have a second factor.
func (tx *Tx) RequireSecondFactor(ctx context.Context, required bool) error {
	if required {
		if err := tx.note(ctx, SecondFactorRequired); err != nil {
			return err
		}
	}
	return tx.exec(ctx, `UPDATE site_settings SET second_factor_required = $1`, required)
}
