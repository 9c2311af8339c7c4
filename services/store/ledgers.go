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
	ClassID      int64
	Grade        int
	District     string
}

// Ledgers returns the ledgers of those of the students that exist, by id.
func (q Queries) Ledgers(ctx context.Context, studentIDs []int64) ([]Ledger, error) {
	return q.LedgersFrom(ctx, studentIDs, allDays)
}

// LedgersFrom is Ledgers without the entries of the days before first.
func (q Queries) LedgersFrom(ctx context.Context, studentIDs []int64, first scoring.Day) ([]Ledger, error) {
	if len(studentIDs) == 0 {
		return nil, nil
	}
	ledgers, err := all(ctx, q, func(l *Ledger) []any {
		return []any{whole(&l.StudentID), whole(&l.SchoolID), &l.Disqualified, whole(&l.ClassID), whole(&l.Grade), &l.District}
	}, `SELECT s.id, s.school_id, s.disqualified, s.class_id,
		       (SELECT grade FROM classes WHERE id = s.class_id), (SELECT district FROM schools WHERE id = s.school_id)
		FROM students s WHERE s.id`+q.dialect.in("$1")+` ORDER BY s.id`, q.dialect.list(studentIDs))
	if err != nil {
		return nil, err
	}
	at := 0
	return ledgers, q.eachLedger(ctx, studentIDs, first, forScoring, func(entries []Entry) {
		for at < len(ledgers) && ledgers[at].StudentID < entries[0].StudentID {
			at++
		}
		if at < len(ledgers) && ledgers[at].StudentID == entries[0].StudentID {
			ledgers[at].Entries = Scored(entries)
		}
	})
}
