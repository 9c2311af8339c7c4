package store

import (
	"context"

	"daka/services/domain/model"
)

// RequestRegrade stores a regrade request, replacing any earlier request for that day.
func (tx *Tx) RequestRegrade(ctx context.Context, r model.RegradeRequest) error {
	return tx.exec(ctx, `
		INSERT INTO remarkings (campaign_id, day, staff_id, due_at) VALUES ($1, $2, $3, $4)
		ON CONFLICT (campaign_id, day) DO UPDATE SET staff_id = excluded.staff_id, due_at = excluded.due_at`,
		r.CampaignID, int64(r.Day), r.StaffID, r.DueAt)
}

// RequestRegradeOfAll requests a regrade of each day that has a task, unless that day has a request already.
func (tx *Tx) RequestRegradeOfAll(ctx context.Context, campaignID, staffID, dueAt int64) error {
	return tx.exec(ctx, `
		INSERT INTO remarkings (campaign_id, day, staff_id, due_at)
		SELECT CAST($1 AS BIGINT), day, CAST($2 AS BIGINT), CAST($3 AS BIGINT) FROM (`+daysWithTask+`) days WHERE TRUE
		ON CONFLICT DO NOTHING`, campaignID, staffID, dueAt)
}

// RegradeRequests lists the pending requests, due or not. Campaigns with final results are left out until they are reopened.
func (q Queries) RegradeRequests(ctx context.Context) ([]model.RegradeRequest, error) {
	return all(ctx, q, func(r *model.RegradeRequest) []any { return []any{&r.CampaignID, &r.Day, &r.StaffID, &r.DueAt} }, `
		SELECT r.campaign_id, r.day, r.staff_id, r.due_at FROM remarkings r JOIN campaigns c ON c.id = r.campaign_id
		WHERE c.results_id = 0 ORDER BY r.due_at DESC, r.day`)
}

// EndRegrade removes a request, unless it was renewed meanwhile.
func (tx *Tx) EndRegrade(ctx context.Context, r model.RegradeRequest) error {
	return tx.exec(ctx, `DELETE FROM remarkings WHERE campaign_id = $1 AND day = $2 AND due_at = $3`, r.CampaignID, int64(r.Day), r.DueAt)
}
