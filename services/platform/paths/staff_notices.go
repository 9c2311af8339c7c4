package paths

// Notices lists the notices, and takes a new one.
func (s StaffPages) Notices() string { return s.at("/notices") }

// Notice edits a notice.
func (s StaffPages) Notice(noticeID int64) string { return s.Notices() + idSegment(noticeID) }

// WithdrawNotice withdraws a notice.
func (s StaffPages) WithdrawNotice(noticeID int64) string { return s.Notice(noticeID) + "/withdraw" }
