package store

import (
	"context"

	"daka/services/domain/model"
	"daka/services/platform/civil"
)

const sendingColumns = `sending_until, paused_until, quota_day, quota_used, restored_at`

func sendingFields(s *model.ReminderSending) []any {
	return []any{&s.LeasedUntil, &s.PausedUntil, intColumn(&s.QuotaDay), &s.QuotaUsed, &s.RestoredAt}
}

// ReminderSending returns the state of a service account's sending. It returns ErrNotFound if the account is gone.
func (q Queries) ReminderSending(ctx context.Context, partnerID int64) (model.ReminderSending, error) {
	return one(ctx, q, sendingFields, `SELECT `+sendingColumns+` FROM wechat_account WHERE partner_id = $1`, partnerID)
}

// LeaseReminders lets one server send until a time. It returns ErrNotFound if another is sending, or sending is paused.
func (tx *Tx) LeaseReminders(ctx context.Context, partnerID, now, until int64) (model.ReminderSending, error) {
	return one(ctx, tx.Queries, sendingFields, `
		UPDATE wechat_account SET sending_until = $3 WHERE partner_id = $1 AND sending_until <= $2 AND paused_until <= $2
		RETURNING `+sendingColumns, partnerID, now, until)
}

// SaveReminderSending stores the state of sending, and reports whether the lease that ends at leasedUntil was still held.
func (tx *Tx) SaveReminderSending(ctx context.Context, partnerID, leasedUntil int64, s model.ReminderSending) (bool, error) {
	return tx.affects(ctx, `
		UPDATE wechat_account SET sending_until = $3, paused_until = $4, quota_day = $5, quota_used = $6
		WHERE partner_id = $1 AND sending_until = $2`, partnerID, leasedUntil, s.LeasedUntil, s.PausedUntil, int64(s.QuotaDay), s.QuotaUsed)
}

// NoteRestoreForReminders records a restore, after which the database no longer knows who was reminded that day.
func (tx *Tx) NoteRestoreForReminders(ctx context.Context, at int64) error {
	return tx.exec(ctx, `UPDATE wechat_account SET restored_at = $1`, at)
}

// ReminderRounds returns each campaign's latest round, by its ID.
func (q Queries) ReminderRounds(ctx context.Context) (map[int64]model.ReminderRound, error) {
	type row struct {
		campaignID int64
		round      model.ReminderRound
	}
	rounds := map[int64]model.ReminderRound{}
	return rounds, each(ctx, q, func(r *row) []any { return []any{&r.campaignID, jsonColumn{target: &r.round}} }, func(r row) error {
		rounds[r.campaignID] = r.round
		return nil
	}, `SELECT campaign_id, progress FROM wechat_rounds`)
}

// SaveReminderRound replaces a campaign's latest round.
func (tx *Tx) SaveReminderRound(ctx context.Context, campaignID, partnerID int64, round model.ReminderRound) error {
	return tx.exec(ctx, `
		INSERT INTO wechat_rounds (campaign_id, partner_id, progress) VALUES ($1, $2, $3)
		ON CONFLICT (campaign_id) DO UPDATE SET progress = excluded.progress`, campaignID, partnerID, jsonColumn{target: round})
}

// LinksNotReminded is LinksToRemind without the readers who have had the day's reminder, for any child. One that may or may not have
// reached WeChat counts as had, unless it was first tried after retrySince.
func (q Queries) LinksNotReminded(
	ctx context.Context, campaignID int64, day civil.Day, partnerID int64, afterHash []byte, limit int, retrySince int64,
) ([]model.ReaderLink, error) {
	return all(ctx, q, readerLinkFields, selectLinksToRemind+` AND NOT EXISTS (
		    SELECT 1 FROM reader_links own WHERE own.reader_hash = l.reader_hash AND own.reminded_on >= $2 AND own.reminding_since <= $6)
		ORDER BY reader_hash LIMIT $5`, campaignID, int64(day), partnerID, afterHash, limit, retrySince)
}

// SetReminderState stores a state in each of a reader's links.
func (tx *Tx) SetReminderState(ctx context.Context, readerHash []byte, s model.ReminderState) error {
	return tx.exec(ctx, `UPDATE reader_links SET reminded_on = $2, reminding_since = $3, unreached = $4 WHERE reader_hash = $1`,
		readerHash, int64(s.RemindedOn), s.RemindingSince, string(s.Unreached))
}
