package model

import "time"

// Mail is one queued message to a member of staff: an invitation, a notice of a new role, or a password reset.
type Mail struct {
	ID          int64
	Email       string
	CampaignID  int64  // 0 if it concerns no campaign
	Role, Place string // the role that the account was given, and its school, class or district; empty for a reset
	CreatedAt   int64
	State       DeliveryState
	Failures    int    // failed attempts at this mail; a failure of the whole queue doesn't count
	Fault       string // why the latest attempt failed
	Seed        string // the seed of its PasswordLink; empty without a link
	ExpiresAt   int64  // when that link expires; 0 without a link
}

// RefusedInvitation is an invitation to a school's coordinator or teacher that the mail server refused.
type RefusedInvitation struct {
	SchoolID      int64
	School, Email string
	Teacher       bool
	Fault         string
}

// MailBacklog describes the mail that has yet to go out.
type MailBacklog struct {
	Waiting int
	Fault   string // the fault of one waiting mail; empty unless sending has failed
}

// MailContent holds the values from which a mail's text is rendered.
type MailContent struct {
	Site, Campaign string    // the site's name, and the campaign's title
	Role, Place    string    // as in Mail
	Address        string    // the link that sets the password, or else the sign-in page
	Until          time.Time // when that link expires
	SetsPassword   bool      // whether Address is such a link
}
