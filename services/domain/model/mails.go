package model

import "time"

// Mail is one message to a member of staff.
type Mail struct {
	ID          int64
	Email       string
	CampaignID  int64
	Role, Place string // that the account was given; empty for a reset
	CreatedAt   int64
	State       DeliveryState
	Failures    int // of attempts at this mail, and not of the queue
	Fault       string
	Seed        string // of its link, if it has one
	ExpiresAt   int64  // of its link
}

// MailBacklog is the mail that has yet to go out.
type MailBacklog struct {
	Waiting int
	Fault   string // of one of them, if sending has failed
}

// MailContent is what one mail must say.
type MailContent struct {
	Site, Campaign string
	Role, Place    string // empty for a reset
	Address        string // that sets the password, or else the sign-in page
	Until          time.Time
	SetsPassword   bool
}
