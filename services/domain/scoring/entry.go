package scoring

import "daka/services/platform/civil"

// MaxScore is the most that one entry may add or remove.
const MaxScore = 1_000_000

// EntryKind says how an entry acts on its day. The values are stored.
type EntryKind int

// The kinds of entry.
const (
	Attempt    EntryKind = 1 // checks the day in, and competes to be its score
	Adjustment EntryKind = 2 // adds or removes credits
	Void       EntryKind = 3 // cancels another entry of the same day
)

// Entry is what scoring needs of one line of a student's ledger.
type Entry struct {
	Day      civil.Day
	Seq      int // counts the student's entries of that day from 0
	Kind     EntryKind
	Score    int64
	Voids    int   // the Seq that a Void cancels
	StoredAt int64 // Unix milliseconds
	ByHand   bool  // a person entered it for this student or their class; this doesn't affect the score
	Granted  bool  // an attempt that staff granted to a whole area; it scores like any other
}

// VoidedIn reports whether one of entries cancels e.
func (e Entry) VoidedIn(entries []Entry) bool {
	for _, other := range entries {
		if other.Kind == Void && other.Day == e.Day && other.Voids == e.Seq {
			return true
		}
	}
	return false
}

// HasOwnCheckin is HasCheckin without a granted day.
func HasOwnCheckin(day []Entry) bool {
	for _, entry := range day {
		if entry.Kind == Attempt && !entry.Granted && !entry.VoidedIn(day) {
			return true
		}
	}
	return false
}

// HasCheckin reports whether one day's entries hold an unvoided attempt.
func HasCheckin(day []Entry) bool {
	for _, entry := range day {
		if entry.Kind == Attempt && !entry.VoidedIn(day) {
			return true
		}
	}
	return false
}
