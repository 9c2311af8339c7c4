package model

import "daka/services/domain/normalize"

// Student is one child in one campaign.
type Student struct {
	ID             int64
	CampaignID     int64
	SchoolID       int64
	School         string
	Class          string
	Number         string
	NumberHash     string // set if the number is a national ID, which Number then masks
	Name           string
	EncryptedCode  []byte
	SessionVersion int64
	ConsentedAt    int64
	PublicName     bool
	Disqualified   bool
	SignedInAt     int64 // the first time; 0 for never
	JoinedAt       int64 // 0 unless they came by a join link
	AddedAt        int64 // stored, but not read back: boards that are held back count only those added before their cut-off
	ChildID        int64
	Grade          int // their class's; 0 if it isn't known
}

// Consented reports whether a guardian has agreed to the child's taking part.
func (s Student) Consented() bool { return s.ConsentedAt != 0 }

// NumberKey is equal for two students who have the same number, and empty for one who has none.
func (s Student) NumberKey() string { return normalize.NumberKey(s.Number, s.NumberHash) }

// BoardListing is what a board needs of a student.
type BoardListing struct {
	Name     string // empty unless a guardian lets it be public
	School   string
	SchoolID int64
	ClassID  int64 // never to be shown
}
