package store

import "context"

// AuditEntry records one thing that staff did. It names students by id only, so that deleting
// a child leaves no name behind in a log that is never rewritten.
type AuditEntry struct {
	ID         int64
	At         int64
	Actor      string
	Action     string
	CampaignID int64
	StudentID  int64
	Detail     string
}

// Audit appends to the audit log.
func (tx *Tx) Audit(ctx context.Context, e AuditEntry) error {
	return tx.exec(ctx, `
		INSERT INTO audit_log (at, actor, action, campaign_id, student_id, detail)
		VALUES ($1, $2, $3, $4, $5, $6)`, e.At, e.Actor, e.Action, e.CampaignID, e.StudentID, e.Detail)
}

// Audit records an action that changes nothing else, such as an export.
func (db *DB) Audit(ctx context.Context, e AuditEntry) error {
	return db.Write(ctx, func(tx *Tx) error { return tx.Audit(ctx, e) })
}
