package model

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

// AuditLine is an entry of the log, with what is known of its student for as long as they exist.
type AuditLine struct {
	AuditEntry
	StudentName string
	Reason      string
}
