package model

import (
	"daka/services/domain/normalize"
	"daka/services/platform/civil"
)

// Student is one child's record in one campaign. The child, who owns the sign-in code, may be a student in several campaigns.
// The store joins in the fields of the school, the class and the child.
type Student struct {
	ID             int64
	CampaignID     int64
	SchoolID       int64
	School         string // the school's name
	Class          string // the class's label; empty for no class
	Number         string // the student number; empty for none. Of a national ID, only the last four characters are kept.
	NumberHash     string // a keyed hash of the number if that is a national ID; otherwise empty
	Name           string
	EncryptedCode  []byte    // the child's sign-in code: see secret.Keys.Encrypt
	SessionVersion int64     // a cookie is valid only with this version, so raising it signs the child out
	ConsentedAt    int64     // when a guardian first consented
	PublicName     bool      // whether the guardian lets boards show the masked name
	Disqualified   bool      // a disqualified student is on no board
	SignedInAt     int64     // the first sign-in
	JoinedAt       int64     // when the student came by a join link; 0 if staff added them
	AddedAt        int64     // stored, but not read back: daily and frozen boards count only students added before their cut-off
	ArrivedOn      civil.Day // stored, but not read back; 0 for a student who counts from the campaign's first day
	ChildID        int64
	Grade          int   // the class's grade; 0 if unknown
	Phone          Phone // not stored: set only for the student of a request's sign-in
}

// Consented reports whether a guardian has agreed to the child's taking part.
func (s Student) Consented() bool { return s.ConsentedAt != 0 }

// NumberKey is equal for two students who have the same number, and empty for one who has none.
func (s Student) NumberKey() string { return normalize.NumberKey(s.Number, s.NumberHash) }

// BoardListing is what a board needs in order to show a student's row.
type BoardListing struct {
	Name     string // not yet masked; empty unless a guardian lets it be public
	School   string
	SchoolID int64
	ClassID  int64 // for the privacy rule only; never to be shown
}

// SignIn is a student with the session version that their cookies must carry.
type SignIn struct {
	StudentID, Version int64
}

// MergedRecord says where a student record went when it was merged into another.
type MergedRecord struct {
	StudentID      int64 // the record that remains
	SessionVersion int64 // the version that cookies of the former record must carry
}

// FormerDetails are what a student's record said before staff corrected it by hand, or before an import moved the student.
// They let an old roster file still match the student.
type FormerDetails struct {
	StudentID                               int64
	School, Class, Number, NumberHash, Name string
	Imported                                bool // true if an import replaced them, false if staff did so by hand
}

// FormerStudent pairs a student's former details with their present school, class and name.
type FormerStudent struct {
	Was         FormerDetails
	SchoolID    int64
	Class, Name string
}

// Reading is what a student read on one day. Readings are kept beside the ledger, because a student may correct them.
type Reading struct {
	StudentID int64
	Day       civil.Day
	Title     string // of the book
	Minutes   int
	NotedAt   int64 // when it was last saved, in Unix milliseconds; 0 if that isn't known
	// EarlierMinutes is what a goal counts while the boards' cut-off lies before NotedAt.
	EarlierMinutes int
	AdmissionID    int64 // of the phone that noted it; stored, but not read back
}

// Empty reports whether the reading has neither a book nor minutes. One that was cleared stays stored for its EarlierMinutes.
func (r Reading) Empty() bool { return r.Title == "" && r.Minutes == 0 }
