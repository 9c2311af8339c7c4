package store

import (
	"context"
	"time"

	"daka/services/domain/model"
)

// abandonedAfter is far longer than any import or snapshot takes to be stored.
const abandonedAfter = 2 * time.Hour

// Sweep removes the rows that have served their time.
func (tx *Tx) Sweep(ctx context.Context, now time.Time) error {
	for _, stale := range []struct {
		statement string
		before    time.Time
	}{
		{`DELETE FROM links WHERE expires_at <= $1`, now},
		{`DELETE FROM mails WHERE created_at <= $1 AND link_hash IS NULL`, now.Add(-noticeLife)},
		{`DELETE FROM used_tickets WHERE expires_at <= $1`, now.Add(-time.Hour)}, // servers' clocks may differ
		{`DELETE FROM throttles WHERE expires_at <= $1`, now},
		{`DELETE FROM form_receipts WHERE written_at <= $1`, now.Add(-receiptLife)},
		{`UPDATE form_receipts SET reply = NULL WHERE written_at <= $1 AND reply IS NOT NULL`, now.Add(-replyLife)},
		{`DELETE FROM roster_uploads WHERE created_at <= $1`, now.Add(-uploadLife)},
		{`DELETE FROM partner_replies WHERE created_at <= $1`, now.Add(-partnerReplyLife)},
		{`DELETE FROM webhook_deliveries WHERE due_at <= $1 AND state <> 'pending'`, now.Add(-model.DeliveryLife)},
		{`DELETE FROM imports WHERE started_at <= $1 AND NOT committed`, now.Add(-abandonedAfter)},
		// Boards that were retired are rebuilt if the results are reopened.
		{`DELETE FROM changes WHERE at <= $1 AND campaign_id IN (
		      SELECT id FROM campaigns JOIN board_states ON campaign_id = id WHERE results_id <> 0 AND sequence = 0)`, now},
		{`DELETE FROM results WHERE made_at <= $1 AND id NOT IN (SELECT results_id FROM campaigns)`, now.Add(-abandonedAfter)},
	} {
		if err := tx.exec(ctx, stale.statement, stale.before.UnixMilli()); err != nil {
			return err
		}
	}
	return nil
}
