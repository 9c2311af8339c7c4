package store

import "context"

// Hits returns a rate limit's count for a subject in its current window.
func (q Queries) Hits(ctx context.Context, subject []byte, now int64) (int, error) {
	return one(ctx, q, singleColumn[int],
		`SELECT coalesce(max(hits), 0) FROM throttles WHERE subject = $1 AND expires_at > $2`, subject, now)
}

// Hit counts a subject and returns its new count. A first hit opens a window that ends at expiresAt.
func (tx *Tx) Hit(ctx context.Context, subject []byte, now, expiresAt int64) (int, error) {
	return one(ctx, tx.Queries, singleColumn[int], `
		INSERT INTO throttles (subject, hits, expires_at) VALUES ($1, 1, $2)
		ON CONFLICT (subject) DO UPDATE
		SET hits = CASE WHEN throttles.expires_at > $3 THEN throttles.hits + 1 ELSE 1 END,
		    expires_at = CASE WHEN throttles.expires_at > $3 THEN throttles.expires_at ELSE $2 END
		RETURNING hits`, subject, expiresAt, now)
}

// ForgetHits clears a subject's count.
func (tx *Tx) ForgetHits(ctx context.Context, subject []byte) error {
	return tx.exec(ctx, `DELETE FROM throttles WHERE subject = $1`, subject)
}
