package store

import (
	"context"
	"errors"
)

// PrecomputedResult is what one pass over a campaign's ledger found.
type PrecomputedResult struct {
	CampaignID int64
	Subject    string // names the kind of result
	Basis      string // identifies the state of the campaign that it was computed from
	MadeAt     int64  // 0 until the first result is computed
	Wanted     bool   // whether somebody is waiting for a newer result
	Content    string
}

// Precomputed returns a campaign's stored result for a subject, or the zero value if there is none.
func (q Queries) Precomputed(ctx context.Context, campaignID int64, subject string) (PrecomputedResult, error) {
	result, err := one(ctx, q, func(s *PrecomputedResult) []any {
		return []any{&s.CampaignID, &s.Subject, &s.Basis, &s.MadeAt, &s.Wanted, &s.Content}
	},
		`SELECT campaign_id, subject, basis, made_at, wanted, content FROM surveys WHERE campaign_id = $1 AND subject = $2`,
		campaignID, subject)
	if errors.Is(err, ErrNotFound) {
		return result, nil
	}
	return result, err
}

// PrecomputeRequests lists the campaigns that wait for a new result for a subject.
func (q Queries) PrecomputeRequests(ctx context.Context, subject string) ([]int64, error) {
	return all(ctx, q, singleColumn[int64], `SELECT campaign_id FROM surveys WHERE subject = $1 AND wanted`, subject)
}

// RequestPrecompute asks the job for a new result.
func (tx *Tx) RequestPrecompute(ctx context.Context, campaignID int64, subject string) error {
	return tx.exec(ctx, `
		INSERT INTO surveys (campaign_id, subject, basis, made_at, wanted, content) VALUES ($1, $2, '', 0, TRUE, '')
		ON CONFLICT (campaign_id, subject) DO UPDATE SET wanted = TRUE`, campaignID, subject)
}

// SavePrecomputed replaces the result of its campaign and subject, and clears the request.
func (tx *Tx) SavePrecomputed(ctx context.Context, s PrecomputedResult) error {
	return tx.exec(ctx, `
		INSERT INTO surveys (campaign_id, subject, basis, made_at, wanted, content) VALUES ($1, $2, $3, $4, FALSE, $5)
		ON CONFLICT (campaign_id, subject) DO UPDATE
		SET basis = excluded.basis, made_at = excluded.made_at, wanted = FALSE, content = excluded.content`,
		s.CampaignID, s.Subject, s.Basis, s.MadeAt, s.Content)
}

// DropPrecomputed deletes all of a campaign's precomputed results.
func (tx *Tx) DropPrecomputed(ctx context.Context, campaignID int64) error {
	return tx.exec(ctx, `DELETE FROM surveys WHERE campaign_id = $1`, campaignID)
}

// LedgerSize estimates the rows that a pass over a campaign reads: its students and their check-ins. It stops counting at enough.
func (q Queries) LedgerSize(ctx context.Context, campaignID, enough int64) (int64, error) {
	checkins, err := q.CountArrivals(ctx, campaignID)
	if err != nil || checkins >= enough {
		return checkins, err
	}
	students, err := one(ctx, q, singleColumn[int64], `SELECT count(*) FROM students WHERE campaign_id = $1`, campaignID)
	return students + checkins, err
}
