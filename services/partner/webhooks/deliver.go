package webhooks

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/cenkalti/backoff/v5"

	"daka/services/domain/model"
	"daka/services/storage/store"
)

// MaxAttempts is how often a delivery is tried before it is given up.
const MaxAttempts = 12

const (
	requestsPerEndpoint = 4 // at once, from each server
	leaseLength         = 4 * requestTimeout
	lookAgainAfter      = time.Second
	longestPause        = 12 * time.Hour
)

// retryDelay returns the wait before the next attempt, after a number of failures.
func retryDelay(failures int) (delay time.Duration) {
	delays := backoff.ExponentialBackOff{
		InitialInterval: 30 * time.Second, Multiplier: 3, MaxInterval: longestPause, RandomizationFactor: 0.2,
	}
	delays.Reset()
	for range failures {
		delay = delays.NextBackOff()
	}
	return delay
}

// deliveryRun holds the state of one call of Deliver.
type deliveryRun struct {
	*Service
	client   *http.Client
	inFlight map[int64]int // the number of open requests, by endpoint ID
	ended    chan requestResult
}

type requestResult struct {
	endpointID int64
	err        error
}

// Deliver sends what is due, and returns when nothing is due or in flight. It keeps looking while it waits
// for a reply, so a slow endpoint delays only its own events. Any number of servers may run it at once.
func (s *Service) Deliver(ctx context.Context) error {
	r := deliveryRun{Service: s, client: newClient(s.AllowedNetworks), inFlight: map[int64]int{}, ended: make(chan requestResult)}
	defer r.client.CloseIdleConnections()
	err := r.startDue(ctx)
	for len(r.inFlight) > 0 {
		select {
		case end := <-r.ended:
			r.inFlight[end.endpointID]--
			if r.inFlight[end.endpointID] == 0 {
				delete(r.inFlight, end.endpointID)
			}
			if err == nil { // keep the first error, and wait for the open requests
				err = end.err
			}
		case <-time.After(lookAgainAfter):
		}
		if err == nil && hasTimeForMore(ctx) {
			err = r.startDue(ctx)
		}
	}
	return err
}

// hasTimeForMore lets a busy run end by itself, before its time limit cuts a request off.
func hasTimeForMore(ctx context.Context) bool {
	deadline, limited := ctx.Deadline()
	return !limited || time.Until(deadline) > leaseLength
}

func (r deliveryRun) startDue(ctx context.Context) error {
	endpoints, err := r.DB.DueEndpoints(ctx, r.Now().UnixMilli())
	if err != nil {
		return fmt.Errorf("listing due endpoints: %w", err)
	}
	for _, endpoint := range endpoints {
		if endpoint.Gone {
			// A gone endpoint's deliveries are kept as failed, so that staff can resend them.
			err := r.DB.Write(ctx, func(tx *store.Tx) error { return tx.GiveUpIfGone(ctx, endpoint.ID, r.Now().UnixMilli()) })
			if err != nil {
				return fmt.Errorf("giving up on a gone endpoint: %w", err)
			}
			continue
		}
		for r.inFlight[endpoint.ID] < requestsPerEndpoint {
			delivery, err := r.lease(ctx, endpoint.ID)
			if errors.Is(err, store.ErrNotFound) {
				break
			}
			if err != nil {
				return fmt.Errorf("leasing a delivery: %w", err)
			}
			r.inFlight[endpoint.ID]++
			go func() { r.ended <- requestResult{endpointID: endpoint.ID, err: r.attempt(ctx, endpoint, delivery)} }()
		}
	}
	return nil
}

func (r deliveryRun) lease(ctx context.Context, endpointID int64) (delivery model.Delivery, err error) {
	err = r.DB.Write(ctx, func(tx *store.Tx) error {
		now := r.Now()
		delivery, err = tx.LeaseDelivery(ctx, endpointID, now.UnixMilli(), now.Add(leaseLength).UnixMilli())
		return err
	})
	return delivery, err
}

func (r deliveryRun) attempt(ctx context.Context, endpoint model.Endpoint, delivery model.Delivery) error {
	request, err := r.signedRequest(ctx, endpoint, delivery)
	if err != nil {
		return fmt.Errorf("signing the request: %w", err)
	}
	started := r.Now()
	attempt, suspend := post(r.client, request, r.Now)
	if ctx.Err() != nil {
		return ctx.Err() // not the endpoint's failure: the lease runs out, and the delivery is due again
	}
	now := r.Now()
	attempt.At = started.UnixMilli()
	attempt.Took = now.Sub(started).Milliseconds()
	delivery.State = model.DeliveryDelivered
	delivery.DueAt = now.UnixMilli()
	if attempt.Fault != "" {
		delivery.State = model.DeliveryFailed
		delivery.Failures++
		if delivery.Failures < MaxAttempts {
			delivery.State = model.DeliveryPending
			delivery.DueAt = now.Add(max(retryDelay(delivery.Failures), suspend.pause)).UnixMilli()
		}
	}
	return r.DB.Write(ctx, func(tx *store.Tx) error {
		// The endpoint is locked before its deliveries, in the same order as in change, to avoid a deadlock.
		if err := suspend.apply(ctx, tx, endpoint.ID, now); err != nil {
			return err
		}
		if err := tx.RecordAttempt(ctx, delivery, attempt); err != nil {
			return fmt.Errorf("recording the attempt: %w", err)
		}
		if !suspend.gone {
			return nil
		}
		return tx.GiveUpIfGone(ctx, endpoint.ID, now.UnixMilli())
	})
}
