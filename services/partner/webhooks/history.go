package webhooks

import (
	"context"
	"fmt"
	"slices"
	"time"

	"daka/services/core/access"
	"daka/services/core/outbox"
	"daka/services/domain/model"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

// History is an endpoint with one page of its deliveries.
type History struct {
	model.EndpointSummary
	Secret     string
	Deliveries model.Paged[model.Delivery]
	Attempts   map[int64][]model.DeliveryAttempt // by delivery, the latest first
}

// History describes one of a campaign's endpoints.
func (s *Service) History(ctx context.Context, actor access.Actor, campaignID, id int64, page int) (History, error) {
	endpoints, err := s.List(ctx, actor, campaignID)
	if err != nil {
		return History{}, err
	}
	index := slices.IndexFunc(endpoints, func(e model.EndpointSummary) bool { return e.ID == id })
	if index < 0 {
		return History{}, noEndpoint()
	}
	history := History{EndpointSummary: endpoints[index], Attempts: map[int64][]model.DeliveryAttempt{}}
	history.Secret = s.signingSecret(history.Endpoint)
	if history.Deliveries, err = s.DB.Deliveries(ctx, id, page); err != nil {
		return History{}, err
	}
	var ids []int64
	for i, delivery := range history.Deliveries.Items {
		ids = append(ids, delivery.ID)
		if delivery.State == model.DeliveryPending {
			history.Deliveries.Items[i].DueAt = max(delivery.DueAt, history.PausedUntil)
		}
	}
	attempts, err := s.DB.DeliveryAttempts(ctx, ids)
	if err != nil {
		return History{}, fmt.Errorf("listing attempts: %w", err)
	}
	for _, attempt := range attempts {
		history.Attempts[attempt.DeliveryID] = append(history.Attempts[attempt.DeliveryID], attempt)
	}
	return history, nil
}

// queue runs a staff action that queues a delivery. It first resumes the endpoint, which overrules a 410 or a Retry-After.
func (s *Service) queue(ctx context.Context, actor access.Actor, campaignID, id int64, action string, work endpointWork) error {
	return s.change(ctx, actor, campaignID, id, action, func(tx *store.Tx, endpoint model.Endpoint, now time.Time) error {
		if err := tx.ResumeEndpoint(ctx, id); err != nil {
			return err
		}
		return work(tx, endpoint, now)
	})
}

// Ping queues a test event for one endpoint.
func (s *Service) Ping(ctx context.Context, actor access.Actor, campaignID, id int64) error {
	return s.queue(ctx, actor, campaignID, id, "ping_webhook", func(tx *store.Tx, endpoint model.Endpoint, now time.Time) error {
		return outbox.Enqueue(ctx, tx, now, outbox.Ping, struct{}{}, endpoint)
	})
}

// Resend queues a delivery again, under the same message id and with all its retries.
func (s *Service) Resend(ctx context.Context, actor access.Actor, campaignID, id, deliveryID int64) error {
	return s.queue(ctx, actor, campaignID, id, "resend_webhook", func(tx *store.Tx, _ model.Endpoint, now time.Time) error {
		found, err := tx.ResendDelivery(ctx, id, deliveryID, now.UnixMilli())
		if err != nil {
			return err
		}
		if !found {
			return problem.New(problem.NotFound, "webhook_delivery_gone")
		}
		return nil
	})
}

// ResendFailed is Resend for every delivery that was given up.
func (s *Service) ResendFailed(ctx context.Context, actor access.Actor, campaignID, id int64) error {
	return s.queue(ctx, actor, campaignID, id, "resend_failed_webhooks", func(tx *store.Tx, _ model.Endpoint, now time.Time) error {
		return tx.ResendFailedDeliveries(ctx, id, now.UnixMilli())
	})
}
