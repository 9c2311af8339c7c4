package store

import (
	"context"
	"time"

	"daka/services/domain/model"
)

// abandonedAfter is far longer than any import or set of results takes to be stored.
const abandonedAfter = 2 * time.Hour

// Sweep removes expired and abandoned rows.
func (tx *Tx) Sweep(ctx context.Context, now time.Time) error {
	for _, step := range []struct {
		statement string
		before    time.Time
	}{
		{statement: `DELETE FROM links WHERE expires_at <= $1`, before: now},
		{statement: `DELETE FROM mails WHERE created_at <= $1 AND link_hash IS NULL`, before: now.Add(-linklessMailLife)},
		{statement: `DELETE FROM used_tickets WHERE expires_at <= $1`, before: now.Add(-time.Hour)}, // servers' clocks may differ
		{statement: `DELETE FROM teacher_requests WHERE asked_at <= $1`, before: now.Add(-model.RequestLifetime)},
		{statement: `DELETE FROM throttles WHERE expires_at <= $1`, before: now},
		{statement: `DELETE FROM form_receipts WHERE written_at <= $1`, before: now.Add(-receiptLife)},
		{statement: `UPDATE form_receipts SET reply = NULL WHERE written_at <= $1 AND reply IS NOT NULL`, before: now.Add(-replyLife)},
		{statement: `DELETE FROM roster_uploads WHERE created_at <= $1`, before: now.Add(-uploadLife)},
		{statement: `DELETE FROM partner_replies WHERE created_at <= $1`, before: now.Add(-partnerReplyLife)},
		{statement: `DELETE FROM webhook_deliveries WHERE due_at <= $1 AND state <> 'pending'`, before: now.Add(-model.DeliveryLife)},
		{statement: `DELETE FROM imports WHERE started_at <= $1 AND NOT committed`, before: now.Add(-abandonedAfter)},
		{statement: `DELETE FROM join_requests WHERE asked_at <= $1 AND admission_id IS NULL`, before: now.Add(-model.RequestLifetime)},
		// An approved request is kept as long again, for its phone to collect the sign-in.
		{statement: `DELETE FROM join_requests
		      WHERE (SELECT approved_at FROM admissions WHERE id = admission_id) < $1`, before: now.Add(-model.RequestLifetime)},
		// Frozen boards have no midnight, so their holds last until the freeze is lifted.
		{statement: `DELETE FROM held_classes WHERE held_at <= $1
		      AND campaign_id IN (SELECT id FROM campaigns WHERE frozen_at = 0)`, before: now.Add(-holdLife)},
		// Final results need no change markers once their boards are retired, since reopening them rebuilds the boards.
		{statement: `DELETE FROM changes WHERE at <= $1 AND campaign_id IN (
		      SELECT id FROM campaigns JOIN board_states ON campaign_id = id WHERE results_id <> 0 AND sequence = 0)`, before: now},
		{statement: `DELETE FROM results WHERE made_at <= $1
		      AND id NOT IN (SELECT results_id FROM campaigns)`, before: now.Add(-abandonedAfter)},
	} {
		if err := tx.exec(ctx, step.statement, step.before.UnixMilli()); err != nil {
			return err
		}
	}
	return nil
}
