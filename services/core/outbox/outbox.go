// Package outbox queues webhook events in the transaction that causes them. Package webhooks delivers them.
package outbox

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base32"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"daka/services/domain/model"
	"daka/services/storage/store"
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

// MidnightGrace lets the check-ins of a day's last seconds reach the ledger before an event counts them.
const MidnightGrace = time.Minute

// Ping goes to one endpoint, when an administrator tests it.
const Ping Event = "ping"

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
	if err != nil {
		return fmt.Errorf("loading webhook endpoints: %w", err)
	}
	endpoints = slices.DeleteFunc(endpoints, func(e model.Endpoint) bool { return !e.Wants(string(event)) })
	if len(endpoints) == 0 {
		return nil
	}
	return Enqueue(ctx, tx, at, event, data, endpoints...)
}

// Enqueue queues an event for the given endpoints, whether or not they asked for it. It needs at least one, all of one
// campaign.
func Enqueue(ctx context.Context, tx *store.Tx, at time.Time, event Event, data any, endpoints ...model.Endpoint) error {
	return EnqueueAbout(ctx, tx, at, event, rand.Text(), data, endpoints...)
}

// EnqueueAbout is Enqueue for an event that happens once for each subject, such as a day. Its ID follows from the subject, so that a
// receiver knows the repeat that comes after an earlier backup is restored.
func EnqueueAbout(
	ctx context.Context, tx *store.Tx, at time.Time, event Event, subject string, data any, endpoints ...model.Endpoint,
) error {
	campaign, err := tx.Campaign(ctx, endpoints[0].CampaignID)
	if err != nil {
		return err
	}
	body, err := json.Marshal(payload{Type: event, Timestamp: at.UTC().Truncate(time.Millisecond), Campaign: campaign.Slug, Data: data})
	if err != nil {
		return err
	}
	deliveries := make([]model.Delivery, len(endpoints))
	for i, endpoint := range endpoints {
		deliveries[i] = model.Delivery{
			EndpointID: endpoint.ID, MessageID: messageID(endpoint, event, subject),
			Event: string(event), Payload: string(body), CreatedAt: at.UnixMilli(),
		}
	}
	return tx.AddDeliveries(ctx, deliveries)
}

func messageID(endpoint model.Endpoint, event Event, subject string) string {
	const length = 26
	sum := sha256.Sum256(fmt.Appendf(nil, "%s %s %s", endpoint.Salt, event, subject))
	return "msg_" + base32.StdEncoding.EncodeToString(sum[:])[:length]
}
