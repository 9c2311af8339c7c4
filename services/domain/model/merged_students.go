package model

// MergedRecord says where a record went that was merged into another.
type MergedRecord struct {
	StudentID      int64
	SessionVersion int64 // of the sign-ins that the former record still has
}
