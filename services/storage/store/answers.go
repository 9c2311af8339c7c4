package store

import (
	"context"
	"slices"

	"daka/services/domain/model"
	"daka/services/platform/civil"
)

// Arrived lists the students who checked in on a day, even if that was voided since.
func (q Queries) Arrived(ctx context.Context, campaignID int64, day civil.Day) ([]int64, error) {
	ids, err := all(ctx, q, singleColumn[int64], `SELECT student_id FROM entries WHERE campaign_id = $1 AND day = $2 AND arrival > 0`,
		campaignID, int64(day))
	slices.Sort(ids)
	return slices.Compact(ids), err
}

// RequestRegrade stores it, in place of an earlier one for that day.
func (tx *Tx) RequestRegrade(ctx context.Context, r model.RegradeRequest) error {
	return tx.exec(ctx, `
		INSERT INTO remarkings (campaign_id, day, staff_id, due_at) VALUES ($1, $2, $3, $4)
		ON CONFLICT (campaign_id, day) DO UPDATE SET staff_id = excluded.staff_id, due_at = excluded.due_at`,
		r.CampaignID, int64(r.Day), r.StaffID, r.DueAt)
}

// RequestRegradeOfAll asks for one of each day that has a task, unless that day waits for one already.
func (tx *Tx) RequestRegradeOfAll(ctx context.Context, campaignID, staffID, dueAt int64) error {
	return tx.exec(ctx, `
		INSERT INTO remarkings (campaign_id, day, staff_id, due_at)
		SELECT DISTINCT campaign_id, day, CAST($2 AS BIGINT), CAST($3 AS BIGINT) FROM tasks WHERE campaign_id = $1
		ON CONFLICT DO NOTHING`, campaignID, staffID, dueAt)
}

// RegradeRequests lists those that are pending, due or not. It leaves out those of final results, which wait for a reopening.
func (q Queries) RegradeRequests(ctx context.Context) ([]model.RegradeRequest, error) {
	return all(ctx, q, func(r *model.RegradeRequest) []any { return []any{&r.CampaignID, &r.Day, &r.StaffID, &r.DueAt} }, `
		SELECT r.campaign_id, r.day, r.staff_id, r.due_at FROM remarkings r JOIN campaigns c ON c.id = r.campaign_id
		WHERE c.results_id = 0 ORDER BY r.due_at DESC, r.day`)
}

// EndRegrade removes one, unless it was asked for again meanwhile.
func (tx *Tx) EndRegrade(ctx context.Context, r model.RegradeRequest) error {
	return tx.exec(ctx, `DELETE FROM remarkings WHERE campaign_id = $1 AND day = $2 AND due_at = $3`, r.CampaignID, int64(r.Day), r.DueAt)
}
