package store

import (
	"context"

	"daka/services/scoring"
)

// Ledger is all that decides one student's place on the boards.
type Ledger struct {
	StudentID    int64
	SchoolID     int64
	Disqualified bool
	Entries      []scoring.Entry // by day and sequence
}

// Ledgers returns the ledgers of those of the students that exist, by id.
func (q Queries) Ledgers(ctx context.Context, studentIDs []int64) ([]Ledger, error) {
	ledgers, err := all(ctx, q, func(l *Ledger) []any { return []any{whole(&l.StudentID), whole(&l.SchoolID), &l.Disqualified} },
		`SELECT id, school_id, disqualified FROM students WHERE id`+q.dialect.in("$1")+` ORDER BY id`, q.dialect.list(studentIDs))
	if err != nil {
		return nil, err
	}
	at := 0
	return ledgers, q.eachEntry(ctx, studentIDs, "stored_at", func(e Entry) {
		for at < len(ledgers) && ledgers[at].StudentID < e.StudentID {
			at++
		}
		if at < len(ledgers) && ledgers[at].StudentID == e.StudentID {
			if ledgers[at].Entries == nil {
				ledgers[at].Entries = make([]scoring.Entry, 0, usualDays)
			}
			ledgers[at].Entries = append(ledgers[at].Entries, e.Entry)
		}
	})
}
