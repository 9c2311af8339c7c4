// Package access says who is acting, and what they may do.
package access

import (
	"time"

	"daka/services/store"
)

// Actor is a member of staff, or the operator at the command line.
type Actor struct {
	ID            int64
	Email         string
	Administrator bool
	Grants        []store.Grant
	Duties        []store.Duty
	SecondFactor  bool
}

// Operator is whoever runs a command. They can read the database anyway, so they may do anything.
func Operator() Actor { return Actor{Email: "command line", Administrator: true} }

// RequireAdministrator refuses everyone else.
func (a Actor) RequireAdministrator() error {
	if !a.Administrator {
		return forbidden()
	}
	return nil
}

// Did returns the audit entry of one action in a campaign.
func (a Actor) Did(at time.Time, action string, campaignID int64, detail string) store.AuditEntry {
	return store.AuditEntry{At: at.UnixMilli(), Actor: a.Email, Action: action, CampaignID: campaignID, Detail: detail}
}

// DidTo is Did for an action on one student. The detail must not hold their name.
func (a Actor) DidTo(at time.Time, action string, student store.Student, detail string) store.AuditEntry {
	entry := a.Did(at, action, student.CampaignID, detail)
	entry.StudentID = student.ID
	return entry
}
