package model

import (
	"slices"
	"strings"
	"time"

	"daka/services/platform/civil"
)

// Endpoint is an address that receives a campaign's webhook events.
type Endpoint struct {
	ID          int64
	CampaignID  int64
	URL         string
	Events      string    // the event types that it wants, separated by spaces
	Salt        string    // yields its signing secret, together with the installation's secret
	NextDay     civil.Day // the first day whose end has yet to be queued for it
	Gone        bool      // it answered 410, and is no longer called
	PausedUntil int64     // it isn't called before this time, in Unix milliseconds; 0 for no pause

	NextBulletin civil.Day // it is told of no automatic bulletin that ends before this day
}

// Wants reports whether the endpoint asked for events of a type.
func (e Endpoint) Wants(event string) bool { return slices.Contains(strings.Fields(e.Events), event) }

// EndpointSummary is an endpoint with the numbers of its deliveries that are waiting, and that were given up.
type EndpointSummary struct {
	Endpoint
	Pending, Failed int64
}

// Delivery is one event for one endpoint: a row of the webhook outbox.
type Delivery struct {
	ID         int64
	EndpointID int64
	MessageID  string // the same in every attempt, so that the receiver can spot a repeat
	Event      string // the event's type
	Payload    string // the request's body
	CreatedAt  int64
	State      DeliveryState
	DueAt      int64 // while pending, the next attempt or the end of a sender's lease; afterwards, when it was settled
	Failures   int   // failed attempts since it was queued or last resent
	Lease      int64 // a fencing token, which rises whenever a sender takes the delivery or staff resend it
}

// DeliveryLife is how long a delivery and its attempts are kept once it has arrived or been given up.
const DeliveryLife = 30 * 24 * time.Hour

// DeliveryState says how far a webhook delivery or a mail has come. The values are stored.
type DeliveryState string

// The states of a delivery.
const (
	DeliveryPending   DeliveryState = "pending"
	DeliveryDelivered DeliveryState = "delivered"
	DeliveryFailed    DeliveryState = "failed" // given up
)

// DeliveryAttempt is one HTTP request for a delivery, and its outcome.
type DeliveryAttempt struct {
	DeliveryID int64
	At         int64
	Took       int64  // milliseconds
	Status     int    // the HTTP status; 0 if there was no reply
	Fault      string // empty on success
	Reply      string // the start of the reply's body
}
