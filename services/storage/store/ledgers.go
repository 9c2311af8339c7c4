package store

import (
	"context"

	"daka/services/domain/model"
	"daka/services/platform/civil"
)

// Ledgers returns the students' ledgers, sorted by student ID. It skips students who don't exist.
func (q Queries) Ledgers(ctx context.Context, studentIDs []int64) ([]model.Ledger, error) {
	return q.LedgersFrom(ctx, studentIDs, allDays)
}

// SchoolLedgers returns the ledgers of one school's students.
func (q Queries) SchoolLedgers(ctx context.Context, schoolID int64) ([]model.Ledger, error) {
	return q.ledgersBy(ctx, "school_id", schoolID)
}

// ClassLedgers returns the ledgers of one class's students.
func (q Queries) ClassLedgers(ctx context.Context, classID int64) ([]model.Ledger, error) {
	return q.ledgersBy(ctx, "class_id", classID)
}

func (q Queries) ledgersBy(ctx context.Context, column string, value int64) ([]model.Ledger, error) {
	ids, err := all(ctx, q, singleColumn[int64], `SELECT id FROM students WHERE `+column+` = $1`, value)
	if err != nil {
		return nil, err
	}
	return q.Ledgers(ctx, ids)
}

// LedgersFrom is Ledgers without the entries of the days before first.
func (q Queries) LedgersFrom(ctx context.Context, studentIDs []int64, first civil.Day) ([]model.Ledger, error) {
	if len(studentIDs) == 0 {
		return nil, nil
	}
	ledgers, err := all(ctx, q, func(l *model.Ledger) []any {
		return []any{intColumn(&l.StudentID), intColumn(&l.SchoolID), &l.Disqualified, intColumn(&l.ClassID), intColumn(&l.Grade), &l.District}
	}, `SELECT s.id, s.school_id, s.disqualified, s.class_id,
		       (SELECT grade FROM classes WHERE id = s.class_id), (SELECT district FROM schools WHERE id = s.school_id)
		FROM students s WHERE s.id`+q.dialect.in("$1")+` ORDER BY s.id`, q.dialect.list(studentIDs))
	if err != nil {
		return nil, err
	}
	at := 0
	return ledgers, q.eachLedger(ctx, studentIDs, first, forScoring, func(entries []model.Entry) {
		for at < len(ledgers) && ledgers[at].StudentID < entries[0].StudentID {
			at++
		}
		if at < len(ledgers) && ledgers[at].StudentID == entries[0].StudentID {
			ledgers[at].Entries = model.ScoringEntries(entries)
		}
	})
}
