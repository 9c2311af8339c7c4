package store

import (
	"context"

	"daka/services/domain/model"
)

// StaffByWeChat finds the account that a WeChat user is linked to.
func (q Queries) StaffByWeChat(ctx context.Context, readerHash []byte) (model.Staff, error) {
	return one(ctx, q, staffFields, `
		SELECT `+staffColumns+` FROM staff
		WHERE id = (SELECT staff_id FROM staff_wechat WHERE reader_hash = $1) AND password_hash <> ''`, readerHash)
}

// WeChatOfStaff returns the hash of the WeChat user who is linked to an account.
func (q Queries) WeChatOfStaff(ctx context.Context, staffID int64) ([]byte, error) {
	return one(ctx, q, singleColumn[[]byte], `SELECT reader_hash FROM staff_wechat WHERE staff_id = $1`, staffID)
}

// LinkStaffWeChat links a WeChat user to an account, in place of any earlier link of either.
func (tx *Tx) LinkStaffWeChat(ctx context.Context, staffID, partnerID int64, readerHash []byte) error {
	if err := tx.dropStaffWeChat(ctx, `staff_id = $1 OR reader_hash = $2`, staffID, readerHash); err != nil {
		return err
	}
	return tx.exec(ctx, `INSERT INTO staff_wechat (staff_id, partner_id, reader_hash) VALUES ($1, $2, $3)`, staffID, partnerID, readerHash)
}

// UnlinkStaffWeChat removes an account's link, if it has one.
func (tx *Tx) UnlinkStaffWeChat(ctx context.Context, staffID int64) error {
	return tx.dropStaffWeChat(ctx, `staff_id = $1`, staffID)
}

func (tx *Tx) dropStaffWeChat(ctx context.Context, condition string, args ...any) error {
	ids, err := all(ctx, tx.Queries, singleColumn[int64], `SELECT id FROM staff_wechat WHERE `+condition, args...)
	if err != nil {
		return err
	}
	for _, id := range ids {
		if err := tx.runNoted(ctx, StaffUnlinked, id); err != nil {
			return err
		}
	}
	return nil
}
