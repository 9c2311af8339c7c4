package model

import (
	"slices"
	"time"

	"daka/services/domain/scoring"
)

// Entry is one line of a student's ledger: an attempt, an adjustment of credits, or a void of another entry.
// A mistake is corrected by adding entries, never by editing one.
type Entry struct {
	scoring.Entry
	StudentID   int64
	MadeAt      int64 // when the attempt was made, which for an import is earlier than StoredAt
	Source      EntrySource
	Arrival     int    // this check-in's place among the campaign's check-ins of the day, from 1; 0 for other entries
	StaffID     int64  // the account that made the entry, or 0
	Reason      string // the reason that staff typed, if any
	AdmissionID int64  // the admission of the phone that made the entry, or 0

	RightAnswers int    // how many of the Answers are right
	Answers      string // an encoded AnswerSheet for an attempt at a task, otherwise empty: see Sheet and Answered
}

// MaxDailyAttempts is how many attempts files may add to one student's day, and also how many partners may.
// It is limited because each new entry rescores the whole day.
const MaxDailyAttempts = 50

// EntrySource says how an entry reached the ledger. The values are stored.
type EntrySource int

// The sources of entries.
const (
	FromTap        EntrySource = 1  // the student pressed the button
	FromImport     EntrySource = 2  // staff imported a file of check-ins
	FromMakeUp     EntrySource = 3  // the student made up a missed day
	FromTeacher    EntrySource = 4  // a teacher recorded it for a child without a phone
	FromCorrection EntrySource = 5  // staff corrected the ledger
	FromTask       EntrySource = 6  // the student did the day's task
	FromPartner    EntrySource = 7  // a partner's app reported it
	FromRegrade    EntrySource = 8  // it replaces an attempt at a task whose answer key was corrected
	FromRuling     EntrySource = 9  // a ruling voided a class's entries, or its reversal put them back
	FromGrant      EntrySource = 10 // staff granted the day to a whole area, or reversed that
	FromFakeVoid   EntrySource = 11 // staff voided one check-in as faked
	FromRestore    EntrySource = 12 // staff put back a check-in that was voided on the student's record
	FromWaiting    EntrySource = 13 // the student tapped while the family's request was waiting, and its approval entered that
	FromUndoing    EntrySource = 14 // staff undid the approval of the phone that made a check-in
)

var sourceNames = map[EntrySource]string{
	FromTap: "student", FromImport: "import", FromMakeUp: "make_up", FromTeacher: "teacher",
	FromCorrection: "correction", FromTask: "task", FromPartner: "partner", FromRegrade: "remarking",
	FromRuling: "review", FromGrant: "grant", FromFakeVoid: "faked", FromRestore: "restored",
	FromWaiting: "waiting", FromUndoing: "approval_undone",
}

// Name returns the source as exports and downloads write it.
func (s EntrySource) Name() string { return sourceNames[s] }

// ByHand reports whether a person entered such an entry for one particular student or class.
func (s EntrySource) ByHand() bool {
	return s == FromMakeUp || s == FromTeacher || s == FromCorrection || s == FromGrant || s == FromFakeVoid || s.UndoesVoid() ||
		s == FromWaiting || s == FromUndoing
}

// UndoesVoid reports whether an attempt or an adjustment from this source puts a voided one back.
func (s EntrySource) UndoesVoid() bool { return s == FromRuling || s == FromRestore }

// Copies reports whether an attempt or an adjustment from this source stands for an earlier one.
func (s EntrySource) Copies() bool { return s == FromRegrade || s.UndoesVoid() }

// SourcesByHand lists the sources that are ByHand.
func SourcesByHand() (sources []EntrySource) {
	for source := range EntrySource(len(sourceNames) + 1) {
		if source.ByHand() {
			sources = append(sources, source)
		}
	}
	return sources
}

// IsGrant reports whether the entry is a granted day, which scores but isn't a check-in of the child's.
func (e Entry) IsGrant() bool { return e.Source == FromGrant && e.Kind == scoring.Attempt }

// Origin returns the entry's original source. Regrades and undone voids add copies of entries; for a copy, it is the source of the
// first entry in ledger that has the same day, kind and MadeAt.
func (e Entry) Origin(ledger []Entry) EntrySource {
	if e.Source.Copies() {
		for _, first := range ledger {
			if first.Day == e.Day && first.Kind == e.Kind && first.MadeAt == e.MadeAt {
				return first.Source
			}
		}
	}
	return e.Source
}

// ScoringEntries strips entries to what scoring needs.
func ScoringEntries(entries []Entry) []scoring.Entry {
	scored := make([]scoring.Entry, len(entries))
	for i, entry := range entries {
		scored[i] = entry.Entry
		scored[i].ByHand, scored[i].Granted = entry.Source.ByHand(), entry.IsGrant()
	}
	return scored
}

// EntriesByStudent groups entries by student ID, and keeps their order.
func EntriesByStudent(entries []Entry) map[int64][]Entry {
	grouped := map[int64][]Entry{}
	for _, entry := range entries {
		grouped[entry.StudentID] = append(grouped[entry.StudentID], entry)
	}
	return grouped
}

// VoidEntries returns the voids among entries. Passing only these to VoidedIn keeps a loop linear on a day of many attempts.
func VoidEntries(entries []Entry) (voids []scoring.Entry) {
	for _, entry := range entries {
		if entry.Kind == scoring.Void {
			voids = append(voids, entry.Entry)
		}
	}
	return voids
}

// Ledger is everything that decides one student's place on the boards: their entries, and the groups that they count for.
type Ledger struct {
	StudentID    int64
	SchoolID     int64
	Disqualified bool
	Entries      []scoring.Entry // sorted by day and sequence number
	ClassID      int64
	Grade        int // 0 if unknown
	District     string
}

// UndoneArrivals lists, in ascending order, the arrival numbers of one day whose check-ins were voided.
type UndoneArrivals []int

// Place returns an arrival's place among the check-ins that weren't voided.
func (undone UndoneArrivals) Place(arrival int) int {
	before, _ := slices.BinarySearch(undone, arrival)
	return arrival - before
}

// Arrival is one row in the list of a day's check-ins.
type Arrival struct {
	Place                       int // see UndoneArrivals.Place
	MadeAt                      int64
	Source                      EntrySource
	StudentID                   int64
	School, Class, Number, Name string
}

// Backlog describes the change markers that the boards have yet to take in.
type Backlog struct {
	Count  int64
	Oldest int64 // when the oldest marker was written, in Unix milliseconds; 0 if there are none
}

// Lag returns the age of the oldest change marker, or 0 if there are none.
func (b Backlog) Lag(now time.Time) time.Duration {
	if b.Count == 0 {
		return 0
	}
	return max(0, now.Sub(time.UnixMilli(b.Oldest)))
}
