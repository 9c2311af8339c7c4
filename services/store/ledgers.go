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
	ids := q.dialect.list(studentIDs)
	ledgers, err := all(ctx, q, func(l *Ledger) []any { return []any{whole(&l.StudentID), whole(&l.SchoolID), &l.Disqualified} },
		`SELECT id, school_id, disqualified FROM students WHERE id`+q.dialect.in("$1")+` ORDER BY id`, ids)
	if err != nil {
		return nil, err
	}
	at := 0
	return ledgers, each(ctx, q,
		func(e *Entry) []any { return entryFields(e)[:7] },
		func(e Entry) error {
			for at < len(ledgers) && ledgers[at].StudentID < e.StudentID {
				at++
			}
			if at < len(ledgers) && ledgers[at].StudentID == e.StudentID {
				if ledgers[at].Entries == nil {
					ledgers[at].Entries = make([]scoring.Entry, 0, usualDays)
				}
				ledgers[at].Entries = append(ledgers[at].Entries, e.Entry)
			}
			return nil
		}, `
		SELECT student_id, day, seq, kind, score, voids, stored_at
		FROM entries WHERE student_id`+q.dialect.in("$1")+` ORDER BY student_id, day, seq`, ids)
}
