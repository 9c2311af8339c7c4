package store

import (
	"context"
	"time"
)

const (
	// replyLife is how long a repeated form gets its first reply.
	replyLife = 24 * time.Hour
	// receiptLife is how long a repeated form changes nothing, which covers a tab that a phone reloads weeks later.
	receiptLife = 30 * 24 * time.Hour
)

// Receipt records that a form has changed something. Its ID is the form's idempotency key.
type Receipt struct {
	WrittenAt int64 // the time of the form's latest transaction
	Answered  bool
	Reply     []byte // empty before the answer, and once it has expired
}

// Receipt finds a form's receipt.
func (q Queries) Receipt(ctx context.Context, id []byte, now time.Time) (Receipt, error) {
	return one(ctx, q, func(r *Receipt) []any { return []any{&r.WrittenAt, &r.Answered, &r.Reply} }, `
		SELECT written_at, answered, CASE WHEN written_at > $2 THEN reply END
		FROM form_receipts WHERE id = $1`, id, now.Add(-replyLife).UnixMilli())
}

// HoldReceipt adds or renews a request's receipt, and reports false if another request holds it.
// It waits for any transaction that is adding the same receipt.
func (tx *Tx) HoldReceipt(ctx context.Context, id []byte, request string, now time.Time) (bool, error) {
	return tx.affects(ctx, `
		INSERT INTO form_receipts (id, request, written_at) VALUES ($1, $2, $3)
		ON CONFLICT (id) DO UPDATE SET written_at = excluded.written_at
		WHERE form_receipts.request = excluded.request`, id, request, now.UnixMilli())
}

// AnswerReceipt stores a reply, and reports false if the request holds no receipt.
func (tx *Tx) AnswerReceipt(ctx context.Context, id []byte, request string, reply []byte) (bool, error) {
	return tx.affects(ctx,
		`UPDATE form_receipts SET answered = TRUE, reply = $3 WHERE id = $1 AND request = $2`, id, request, reply)
}

// DropReceipt deletes a request's receipt, so that a refused form can be sent again.
func (tx *Tx) DropReceipt(ctx context.Context, id []byte, request string) error {
	return tx.exec(ctx, `DELETE FROM form_receipts WHERE id = $1 AND request = $2`, id, request)
}
