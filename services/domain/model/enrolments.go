package model

import "cmp"

// SchoolSize is a school with its size.
type SchoolSize struct {
	SchoolID int64
	School   string
	District string
	Roster   int64
	Locked   int64 // 0 if the roster is counted
}

// Size returns what the per-student board divides by.
func (e SchoolSize) Size() int64 { return cmp.Or(e.Locked, e.Roster) }

// ClassSize is a class with the size of its roster. Final results keep it as JSON.
type ClassSize struct {
	ID       int64  `json:"id"`
	SchoolID int64  `json:"school"`
	Label    string `json:"label"`
	Grade    int    `json:"grade"`
	Enrolled int64  `json:"enrolled"`
	Joined   int64  `json:"-"` // of those enrolled, how many came lately by a join link
}
