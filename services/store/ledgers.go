package store

import (
	"context"
	"math"
	"strings"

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
	return q.LedgersFrom(ctx, studentIDs, math.MinInt32)
}

// LedgersFrom is Ledgers without the entries of the days before first.
func (q Queries) LedgersFrom(ctx context.Context, studentIDs []int64, first scoring.Day) ([]Ledger, error) {
	if len(studentIDs) == 0 {
		return nil, nil
	}
	ids := q.dialect.list(studentIDs)
	ledgers, err := all(ctx, q, func(l *Ledger) []any {
		return []any{whole(&l.StudentID), whole(&l.SchoolID), &l.Disqualified, whole(&l.ClassID), whole(&l.Grade), &l.District}
	}, `SELECT s.id, s.school_id, s.disqualified, s.class_id,
		       (SELECT grade FROM classes WHERE id = s.class_id), (SELECT district FROM schools WHERE id = s.school_id)
		FROM students s WHERE s.id`+q.dialect.in("$1")+` ORDER BY s.id`, ids)
	if err != nil {
		return nil, err
	}
	at, room := 0, 2
	return ledgers, each(ctx, q, func(e *Entry) []any { return entryFields(e)[:scoredColumns] }, func(e Entry) error {
		for ; at < len(ledgers) && ledgers[at].StudentID < e.StudentID; at++ {
			room = max(room, len(ledgers[at].Entries))
		}
		if at < len(ledgers) && ledgers[at].StudentID == e.StudentID {
			if ledgers[at].Entries == nil {
				ledgers[at].Entries = make([]scoring.Entry, 0, room)
			}
			ledgers[at].Entries = append(ledgers[at].Entries, e.Entry)
		}
		return nil
	}, selectScored+q.dialect.in("$1")+` AND day >= $2 ORDER BY student_id, day, seq`, ids, int64(first))
}

// scoredColumns is how many of entryColumns make a scoring.Entry and its student.
const scoredColumns = 7

var selectScored = `SELECT ` + strings.Join(entryColumns[:scoredColumns], ", ") + ` FROM entries WHERE student_id`
