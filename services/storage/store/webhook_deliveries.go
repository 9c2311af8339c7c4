package store

import (
	"context"
	"errors"

	"daka/services/domain/model"
)

const deliveryColumns = `id, endpoint_id, message_id, event, payload, created_at, state, due_at, failures, lease`

func deliveryFields(d *model.Delivery) []any {
	return []any{&d.ID, &d.EndpointID, &d.MessageID, &d.Event, &d.Payload, &d.CreatedAt, &d.State, &d.DueAt, &d.Failures, &d.Lease}
}

// AddDeliveries stores deliveries, which are due at once.
func (tx *Tx) AddDeliveries(ctx context.Context, deliveries []model.Delivery) error {
	return insertAll(ctx, tx, `INSERT INTO webhook_deliveries (endpoint_id, message_id, event, payload, created_at, due_at)`, deliveries,
		func(d model.Delivery) []any {
			return []any{d.EndpointID, d.MessageID, d.Event, d.Payload, d.CreatedAt, d.CreatedAt}
		})
}

// Deliveries returns one page of an endpoint's deliveries, the latest first.
func (q Queries) Deliveries(ctx context.Context, endpointID int64, page int) (model.Paged[model.Delivery], error) {
	limit, offset := model.PageBounds(page)
	return paged(ctx, q, page, deliveryFields, `
		SELECT `+deliveryColumns+` FROM webhook_deliveries WHERE endpoint_id = $1
		ORDER BY id DESC LIMIT $2 OFFSET $3`, endpointID, limit, offset)
}

// DeliveryAttempts lists the attempts of some deliveries, the latest first.
func (q Queries) DeliveryAttempts(ctx context.Context, deliveryIDs []int64) ([]model.DeliveryAttempt, error) {
	fields := func(a *model.DeliveryAttempt) []any {
		return []any{&a.DeliveryID, &a.At, &a.Took, &a.Status, &a.Fault, &a.Reply}
	}
	return all(ctx, q, fields, `
		SELECT delivery_id, at, took, status, fault, reply FROM webhook_attempts
		WHERE delivery_id`+q.dialect.in("$1")+` ORDER BY id DESC`, q.dialect.list(deliveryIDs))
}

// LeaseDelivery takes the endpoint's delivery that has been due longest, and hides it from other senders until
// a given time. It returns ErrNotFound if none is due, or if another sender was quicker: PostgreSQL tests the
// outer conditions again after waiting for the row.
func (tx *Tx) LeaseDelivery(ctx context.Context, endpointID, now, until int64) (model.Delivery, error) {
	return one(ctx, tx.Queries, deliveryFields, `
		UPDATE webhook_deliveries SET due_at = $3, lease = lease + 1
		WHERE state = 'pending' AND due_at <= $2 AND id = (
		    SELECT id FROM webhook_deliveries WHERE endpoint_id = $1 AND state = 'pending' AND due_at <= $2
		    ORDER BY due_at, id LIMIT 1)
		RETURNING `+deliveryColumns, endpointID, now, until)
}

// RecordAttempt stores an attempt and, unless its lease was taken over meanwhile, the delivery's new state.
func (tx *Tx) RecordAttempt(ctx context.Context, d model.Delivery, a model.DeliveryAttempt) error {
	lease, err := one(ctx, tx.Queries, singleColumn[int64], `SELECT lease FROM webhook_deliveries WHERE id = $1`+tx.dialect.lockRows, d.ID)
	if errors.Is(err, ErrNotFound) {
		return nil // its endpoint was removed
	}
	if err != nil {
		return err
	}
	err = tx.exec(ctx, `INSERT INTO webhook_attempts (delivery_id, at, took, status, fault, reply) VALUES ($1, $2, $3, $4, $5, $6)`,
		d.ID, a.At, a.Took, a.Status, a.Fault, a.Reply)
	if err != nil {
		return err
	}
	if lease != d.Lease {
		return nil
	}
	return tx.exec(ctx, `UPDATE webhook_deliveries SET state = $1, due_at = $2, failures = $3 WHERE id = $4`,
		string(d.State), d.DueAt, d.Failures, d.ID)
}

// GiveUpIfGone marks an endpoint's pending deliveries as failed, if the endpoint is marked as gone.
func (tx *Tx) GiveUpIfGone(ctx context.Context, endpointID, now int64) error {
	return tx.exec(ctx, `
		UPDATE webhook_deliveries SET state = 'failed', due_at = $1
		WHERE state = 'pending' AND endpoint_id = (SELECT id FROM webhook_endpoints WHERE id = $2 AND gone`+tx.dialect.lockRows+`)`,
		now, endpointID)
}

const resendDeliveries = `
	UPDATE webhook_deliveries SET state = 'pending', due_at = $1, failures = 0, lease = lease + 1 WHERE endpoint_id = $2`

// ResendDelivery makes a delivery due, with all its retries. It reports whether the endpoint has such a delivery.
func (tx *Tx) ResendDelivery(ctx context.Context, endpointID, id, now int64) (bool, error) {
	return tx.affects(ctx, resendDeliveries+` AND id = $3`, now, endpointID, id)
}

// ResendFailedDeliveries is ResendDelivery for all of an endpoint's failed deliveries.
func (tx *Tx) ResendFailedDeliveries(ctx context.Context, endpointID, now int64) error {
	return tx.exec(ctx, resendDeliveries+` AND state = 'failed'`, now, endpointID)
}
