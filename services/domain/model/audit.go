package model

// AuditEntry records one thing that staff did. It names students by ID only, so that deleting
// a child leaves no name behind in a log that is never rewritten.
type AuditEntry struct {
	ID         int64
	At         int64
	Actor      string // who did it: as a rule, an account's email address
	Action     string // a stored name, such as school_merge
	CampaignID int64  // 0 if the action concerns no campaign
	StudentID  int64  // 0 if it concerns no single student
	Detail     string
}

// AuditLine is an audit entry as staff read it, with the personal data that is stored apart from the log.
type AuditLine struct {
	AuditEntry
	StudentName string // empty once the student is deleted
	Reason      string // the reason that staff typed; empty once it was deleted with its student, or purged
}
