package model

import "daka/services/domain/scoring"

// EntrySource says how an entry reached the ledger. The values are stored.
type EntrySource int

// The sources of entries.
const (
	FromTap        EntrySource = 1
	FromImport     EntrySource = 2
	FromMakeUp     EntrySource = 3
	FromTeacher    EntrySource = 4 // recorded for a child without a phone
	FromCorrection EntrySource = 5
	FromTask       EntrySource = 6
	FromPartner    EntrySource = 7
	FromRegrade    EntrySource = 8 // replaces a task's attempt after its key was corrected
	FromRuling     EntrySource = 9 // voids a class's entries, or puts them back
)

var sourceNames = map[EntrySource]string{
	FromTap: "student", FromImport: "import", FromMakeUp: "make_up", FromTeacher: "teacher",
	FromCorrection: "correction", FromTask: "task", FromPartner: "partner", FromRegrade: "remarking",
	FromRuling: "review",
}

// Name is how exports and downloads give the source.
func (s EntrySource) Name() string { return sourceNames[s] }

func (s EntrySource) ByHand() bool {
	return s == FromMakeUp || s == FromTeacher || s == FromCorrection || s == FromRuling
}

// Entry is one line of the ledger.
type Entry struct {
	scoring.Entry
	StudentID int64
	MadeAt    int64 // when the attempt was made, which for an import is before it was stored
	Source    EntrySource
	Arrival   int
	StaffID   int64
	Reason    string

	RightAnswers int
	Answers      string // an AnswerSheet, if it is an attempt at a task
}

// Origin returns the source of the entry in a student's ledger that this one stands in for, or else its own.
func (e Entry) Origin(ledger []Entry) EntrySource {
	if e.Source == FromRegrade || e.Source == FromRuling {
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
		scored[i].ByHand = entry.Source.ByHand()
	}
	return scored
}

// VoidEntries returns the voids among entries. A loop that asks VoidedIn of these alone stays linear on a day of many attempts.
func VoidEntries(entries []Entry) (voids []scoring.Entry) {
	for _, entry := range entries {
		if entry.Kind == scoring.Void {
			voids = append(voids, entry.Entry)
		}
	}
	return voids
}
