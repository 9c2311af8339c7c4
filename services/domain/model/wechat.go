package model

import (
	"cmp"
	"strconv"

	"daka/services/platform/civil"
	"daka/services/platform/problem"
)

// WeChatAccount is the site's WeChat service account. It is zero if there is none.
type WeChatAccount struct {
	// Partner owns the account's readers' links. Each app id has its own, since a person's openid differs from account to account.
	Partner     Partner
	Credentials []byte // the app id and the secret, encrypted
	TemplateID  string // of the reminder; empty for no reminders
	Wording     string // lines of keyword=text, for the template's keywords that Daka shouldn't fill by itself
	RemindHour  int    // in each campaign's time zone
	DailyLimit  int    // how much of the account's daily quota the reminders may use
}

// SetUp reports whether the site has a service account.
func (a WeChatAccount) SetUp() bool { return a.Partner.ID != 0 }

// Reminds reports whether the account sends reminders.
func (a WeChatAccount) Reminds() bool { return a.TemplateID != "" }

// Owns reports whether a link is to the account, and not to a partner's app.
func (a WeChatAccount) Owns(link ReaderLink) bool { return a.SetUp() && link.PartnerID == a.Partner.ID }

// ReminderRound is how far one campaign's reminders have got on a day. It is stored as JSON.
type ReminderRound struct {
	Day civil.Day `json:"day"`
	At  int64     `json:"at"` // when it last got further or stopped
	// Readers are taken in the order of their hashes. Cursor is the start of a hash, and too short to stand for a person.
	Cursor   []byte `json:"cursor"`
	Wrapped  bool   `json:"wrapped"` // it has passed the last hash, and gone on from the first
	Finished bool   `json:"finished"`

	Sent         int `json:"sent"`
	NotFollowing int `json:"not_following"`
	Failed       int `json:"failed"`
	// Failure is why the latest of the failed ones failed, and Stop why the round isn't going on.
	Failure WeChatFailure `json:"failure,omitzero"`
	Stop    WeChatFailure `json:"stop,omitzero"`
}

// WeChatFailure is a call to WeChat that didn't work. It holds none of WeChat's text, which may quote an openid.
type WeChatFailure struct {
	Key    string `json:"key"`              // a problem's message key; empty for no failure
	Code   int64  `json:"code,omitempty"`   // WeChat's; 0 if it gave no answer
	Detail string `json:"detail,omitempty"` // an IP address, or a template's keyword
}

// Problem returns the failure as staff are told of it, or nil.
func (f WeChatFailure) Problem() *problem.Problem {
	if f.Key == "" {
		return nil
	}
	return problem.New(problem.Unavailable, f.Key, "Code", strconv.FormatInt(f.Code, 10), "Detail", cmp.Or(f.Detail, "?"))
}

// ReminderState is what a reader's links record about their latest reminder from the service account.
type ReminderState struct {
	RemindedOn civil.Day // 0 for never
	// RemindingSince is when the reminder was first tried, for as long as nobody knows whether WeChat took it. Otherwise it is 0.
	RemindingSince int64
	Unreached      Unreached
}

// Unreached says why a reminder didn't arrive, if its reader can mend that. The values are stored.
type Unreached string

// The reasons.
const (
	NotFollowing Unreached = "not_following"
	Declined     Unreached = "declined" // the reader turned the account's messages off
)

// ReminderSending is what the servers that send reminders share.
type ReminderSending struct {
	LeasedUntil int64 // by the server that is sending
	PausedUntil int64
	QuotaDay    civil.Day // in Beijing
	QuotaUsed   int
	RestoredAt  int64 // when the database was last restored from a backup
}
