package store

import (
	"context"

	"daka/services/domain/model"
)

// Draws lists a campaign's draws, the latest first. Only the latest can be in force.
func (q Queries) Draws(ctx context.Context, campaignID int64) ([]model.Draw, error) {
	return all(ctx, q, func(d *model.Draw) []any {
		return []any{&d.ID, &d.FixedAt, &d.Hash, &d.Source, &d.KnownAt, &d.Seed, &d.WithdrawnAt}
	}, `
		SELECT id, fixed_at, hash, source, known_at, seed, withdrawn_at
		FROM draws WHERE campaign_id = $1 ORDER BY id DESC`, campaignID)
}

// Candidates returns a draw's list of candidates.
func (q Queries) Candidates(ctx context.Context, drawID int64) (string, error) {
	return one(ctx, q, singleColumn[string], `SELECT candidates FROM draws WHERE id = $1`, drawID)
}

// AddDraw stores a draw whose seed is yet to be known.
func (tx *Tx) AddDraw(ctx context.Context, campaignID int64, d model.Draw, candidates string) error {
	return tx.exec(ctx, `
		INSERT INTO draws (campaign_id, fixed_at, candidates, hash, source, known_at) VALUES ($1, $2, $3, $4, $5, $6)`,
		campaignID, d.FixedAt, candidates, d.Hash, d.Source, d.KnownAt)
}

// SaveDraw stores a draw's seed, or its withdrawal.
func (tx *Tx) SaveDraw(ctx context.Context, d model.Draw) error {
	return tx.exec(ctx, `UPDATE draws SET seed = $1, withdrawn_at = $2 WHERE id = $3`, d.Seed, d.WithdrawnAt, d.ID)
}
