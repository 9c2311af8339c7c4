package store

import (
	"context"

	"daka/services/domain/model"
)

// SetDisqualified takes a student off every board, or puts them back.
func (tx *Tx) SetDisqualified(ctx context.Context, studentID int64, disqualified bool) error {
	return tx.exec(ctx, `UPDATE students SET disqualified = $1 WHERE id = $2`, disqualified, studentID)
}

// EntryAuthors returns, by id, the email addresses of the staff who made a student's entries.
func (q Queries) EntryAuthors(ctx context.Context, studentID int64) (map[int64]string, error) {
	authors := map[int64]string{}
	err := each(ctx, q, func(s *model.Staff) []any { return []any{&s.ID, &s.Email} }, func(s model.Staff) error {
		authors[s.ID] = s.Email
		return nil
	}, `SELECT id, email FROM staff WHERE id IN (SELECT staff_id FROM entries WHERE student_id = $1)`, studentID)
	return authors, err
}
