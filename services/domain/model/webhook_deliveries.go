package model

import "time"

// DeliveryLife is how long a delivery and its attempts are kept once it has arrived or been given up.
const DeliveryLife = 30 * 24 * time.Hour

// DeliveryState says how far a delivery has come.
type DeliveryState string

// The states of a delivery.
const (
	DeliveryPending   DeliveryState = "pending"
	DeliveryDelivered DeliveryState = "delivered"
	DeliveryFailed    DeliveryState = "failed"
)

// Delivery is one event for one endpoint.
type Delivery struct {
	ID         int64
	EndpointID int64
	MessageID  string
	Event      string
	Payload    string
	CreatedAt  int64
	State      DeliveryState
	DueAt      int64 // the next attempt or the end of a lease; once settled, when that was
	Failures   int   // since it was last resent
	Lease      int64
}

// DeliveryAttempt is one request, and what came of it.
type DeliveryAttempt struct {
	DeliveryID int64
	At         int64
	Took       int64  // milliseconds
	Status     int    // 0 if there was no reply
	Fault      string // empty on success
	Reply      string // the start of its body
}
