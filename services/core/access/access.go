// Package access says who is acting, and what they may do. Each use case takes an Actor and calls one of its Require
// methods.
package access

import (
	"time"

	"daka/services/domain/model"
)

// Actor is a member of staff, or the operator at the command line.
type Actor struct {
	ID            int64
	Login, Name   string
	Administrator bool
	Grants        []model.Grant
	Assignments   []model.RoleAssignment
	SecondFactor  bool
}

// Operator is whoever runs a command. They can read the database anyway, so they may do anything.
func Operator() Actor { return Actor{Login: "command line", Administrator: true} }

// RequireAdministrator refuses everyone else.
func (a Actor) RequireAdministrator() error {
	if !a.Administrator {
		return forbidden()
	}
	return nil
}

// Signature names the actor in a record that colleagues read, or that outlasts the account.
func (a Actor) Signature() string { return model.MaskedLogin(a.Login) }

// AuditEntry returns the audit entry of one action in a campaign.
func (a Actor) AuditEntry(at time.Time, action string, campaignID int64, detail string) model.AuditEntry {
	return model.AuditEntry{At: at.UnixMilli(), Actor: a.Login, Action: action, CampaignID: campaignID, Detail: detail}
}

// StudentAuditEntry is AuditEntry for an action on one student. The detail must not hold their name.
func (a Actor) StudentAuditEntry(at time.Time, action string, student model.Student, detail string) model.AuditEntry {
	entry := a.AuditEntry(at, action, student.CampaignID, detail)
	entry.StudentID = student.ID
	return entry
}
