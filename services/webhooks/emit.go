package webhooks

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"slices"
	"time"

	"daka/services/store"
)

// Event is a type of event.
type Event string

// The events that an endpoint can ask for.
const (
	ClaimCreated    Event = "claim.created"
	ClaimHandedOver Event = "claim.handed_over"
	ClaimCancelled  Event = "claim.cancelled"
	DayClosed       Event = "day.closed"
	ResultsFinal    Event = "results.final"
	ResultsReopened Event = "results.reopened"

	BulletinPublished Event = "bulletin.published"
)

// ping goes to one endpoint, when an administrator tests it.
const ping Event = "ping"

// Events lists what an endpoint can ask for.
func Events() []Event {
	return []Event{ClaimCreated, ClaimHandedOver, ClaimCancelled, DayClosed, BulletinPublished, ResultsFinal, ResultsReopened}
}

type payload struct {
	Type      Event     `json:"type"`
	Timestamp time.Time `json:"timestamp"`
	Campaign  string    `json:"campaign"`
	Data      any       `json:"data"`
}

// Emit queues an event for each of the campaign's endpoints that asked for it, so it is sent if and only if
// tx commits. Data becomes a JSON object, and must hold ids, never a child's name or code.
func Emit(ctx context.Context, tx *store.Tx, campaignID int64, at time.Time, event Event, data any) error {
	endpoints, err := tx.HoldEndpoints(ctx, campaignID)
	endpoints = slices.DeleteFunc(endpoints, func(e store.Endpoint) bool { return !e.Wants(string(event)) })
	if err != nil || len(endpoints) == 0 {
		return err
	}
	return enqueue(ctx, tx, at, event, data, endpoints...)
}

// enqueue takes at least one endpoint, all of one campaign.
func enqueue(ctx context.Context, tx *store.Tx, at time.Time, event Event, data any, endpoints ...store.Endpoint) error {
	campaign, err := tx.Campaign(ctx, endpoints[0].CampaignID)
	if err != nil {
		return err
	}
	body, err := json.Marshal(payload{event, at.UTC().Truncate(time.Millisecond), campaign.Slug, data})
	if err != nil {
		return err
	}
	deliveries := make([]store.Delivery, len(endpoints))
	for i, endpoint := range endpoints {
		deliveries[i] = store.Delivery{
			EndpointID: endpoint.ID, MessageID: "msg_" + rand.Text(), Event: string(event), Payload: string(body), CreatedAt: at.UnixMilli(),
		}
	}
	return tx.AddDeliveries(ctx, deliveries)
}
