package store

import (
	"context"

	"daka/services/domain/model"
)

// Tiers lists a campaign's tiers by board. On each board, tiers by rank come before tiers by score, and the hardest comes first.
// Tiers by days follow, and then those of judges.
func (q Queries) Tiers(ctx context.Context, campaignID int64) ([]model.Tier, error) {
	return all(ctx, q, func(t *model.Tier) []any {
		return []any{&t.ID, &t.Board, &t.Title, &t.Measure, &t.Bound, &t.Ties, &t.Winners}
	}, `
		SELECT id, board, title, measure, bound, ties, winners FROM tiers WHERE campaign_id = $1
		ORDER BY CASE measure WHEN 'days' THEN 1 WHEN 'judges' THEN 2 ELSE 0 END, board DESC, measure,
		         CASE measure WHEN 'rank' THEN bound WHEN 'judges' THEN id ELSE -bound END`, campaignID)
}

// AwardsOf lists the titles of the awards that a student won in the final results.
func (q Queries) AwardsOf(ctx context.Context, s model.Student) ([]string, error) {
	return all(ctx, q, singleColumn[string], `
		SELECT tiers.title FROM placings p JOIN tiers ON tiers.id = p.tier_id
		WHERE p.results_id = (SELECT results_id FROM campaigns WHERE id = $1) AND p.tier_id > 0 AND p.member_id = $2
		  AND p.board LIKE 'students%' ORDER BY tiers.id`, s.CampaignID, s.ID)
}

// AddTier stores a tier, or returns ErrDuplicate if the board has a tier with that bound.
func (tx *Tx) AddTier(ctx context.Context, campaignID int64, t model.Tier) error {
	_, err := tx.insertID(ctx, `
		INSERT INTO tiers (campaign_id, board, title, measure, bound, ties) VALUES ($1, $2, $3, $4, $5, $6)
		ON CONFLICT DO NOTHING RETURNING id`, campaignID, t.Board, t.Title, t.Measure, t.Bound, t.Ties)
	return err
}

// SetTies stores a tier's tie policy.
func (tx *Tx) SetTies(ctx context.Context, tierID int64, ties model.TiePolicy) error {
	return tx.exec(ctx, `UPDATE tiers SET ties = $1 WHERE id = $2`, ties, tierID)
}

// DeleteTier removes a tier.
func (tx *Tx) DeleteTier(ctx context.Context, tierID int64) error {
	return tx.exec(ctx, `DELETE FROM tiers WHERE id = $1`, tierID)
}
