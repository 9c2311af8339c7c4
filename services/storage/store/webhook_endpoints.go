package store

import (
	"context"

	"daka/services/domain/model"
	"daka/services/platform/civil"
)

const selectEndpoints = `SELECT id, campaign_id, url, events, salt, next_day, gone, paused_until, next_bulletin FROM webhook_endpoints`

func endpointFields(e *model.Endpoint) []any {
	return []any{&e.ID, &e.CampaignID, &e.URL, &e.Events, &e.Salt, &e.NextDay, &e.Gone, &e.PausedUntil, &e.NextBulletin}
}

// AllEndpoints lists the endpoints of every campaign but the drafts, which announce nothing.
func (q Queries) AllEndpoints(ctx context.Context) ([]model.Endpoint, error) {
	return all(ctx, q, endpointFields, selectEndpoints+` WHERE campaign_id IN (SELECT id FROM campaigns WHERE NOT draft) ORDER BY id`)
}

// DueEndpoints lists the endpoints for which a delivery is due, unless they are paused.
func (q Queries) DueEndpoints(ctx context.Context, now int64) ([]model.Endpoint, error) {
	return all(ctx, q, endpointFields, selectEndpoints+` e WHERE (gone OR paused_until <= $1) AND EXISTS (
		SELECT 1 FROM webhook_deliveries d WHERE d.endpoint_id = e.id AND d.state = 'pending' AND d.due_at <= $1)`, now)
}

// HoldEndpoints lists a campaign's endpoints, and makes their removal wait for this transaction.
// Transactions that hold the same endpoint don't wait for each other.
func (tx *Tx) HoldEndpoints(ctx context.Context, campaignID int64) ([]model.Endpoint, error) {
	return all(ctx, tx.Queries, endpointFields, selectEndpoints+` WHERE campaign_id = $1 ORDER BY id`+tx.dialect.shareRows, campaignID)
}

// EndpointSummaries lists a campaign's endpoints in the order that they were added.
func (q Queries) EndpointSummaries(ctx context.Context, campaignID int64) ([]model.EndpointSummary, error) {
	return all(ctx, q, func(s *model.EndpointSummary) []any {
		return append(endpointFields(&s.Endpoint), &s.Pending, &s.Failed)
	}, `
		SELECT id, campaign_id, url, events, salt, next_day, gone, paused_until, next_bulletin,
		       (SELECT count(*) FROM webhook_deliveries d WHERE d.endpoint_id = e.id AND d.state = 'pending'),
		       (SELECT count(*) FROM webhook_deliveries d WHERE d.endpoint_id = e.id AND d.state = 'failed')
		FROM webhook_endpoints e WHERE campaign_id = $1 ORDER BY id`, campaignID)
}

// AddEndpoint returns the new id, or ErrDuplicate if the campaign has an endpoint at that address.
func (tx *Tx) AddEndpoint(ctx context.Context, e model.Endpoint) (int64, error) {
	return tx.insertID(ctx, `
		INSERT INTO webhook_endpoints (campaign_id, url, events, salt, next_day, next_bulletin) VALUES ($1, $2, $3, $4, $5, $5)
		ON CONFLICT DO NOTHING RETURNING id`, e.CampaignID, e.URL, e.Events, e.Salt, int64(e.NextDay))
}

// LockEndpoint returns one of a campaign's endpoints, and locks it against other writers.
func (tx *Tx) LockEndpoint(ctx context.Context, campaignID, id int64) (model.Endpoint, error) {
	return one(ctx, tx.Queries, endpointFields, selectEndpoints+` WHERE campaign_id = $1 AND id = $2`+tx.dialect.lockRows, campaignID, id)
}

// SuspendEndpoint marks an endpoint as gone, or pauses it until a time. It never clears the mark or shortens a pause.
func (tx *Tx) SuspendEndpoint(ctx context.Context, id int64, gone bool, until int64) error {
	return tx.exec(ctx, `
		UPDATE webhook_endpoints
		SET gone = gone OR $1, paused_until = CASE WHEN paused_until < $2 THEN $2 ELSE paused_until END
		WHERE id = $3`, gone, until, id)
}

// ResumeEndpoint undoes SuspendEndpoint.
func (tx *Tx) ResumeEndpoint(ctx context.Context, id int64) error {
	return tx.exec(ctx, `UPDATE webhook_endpoints SET gone = FALSE, paused_until = 0 WHERE id = $1`, id)
}

// DeleteEndpoint removes an endpoint with its deliveries.
func (tx *Tx) DeleteEndpoint(ctx context.Context, id int64) error {
	return tx.runNoted(ctx, EndpointRemoved, id)
}

// AdvanceEndpointDay advances an endpoint's NextDay past a day. If several servers try for the same day, only one gets true.
func (tx *Tx) AdvanceEndpointDay(ctx context.Context, id int64, day civil.Day) (bool, error) {
	return tx.affects(ctx, `UPDATE webhook_endpoints SET next_day = $1 WHERE id = $2 AND next_day < $1`, int64(day+1), id)
}
