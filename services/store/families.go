package store

import "context"

// RecordSignIn keeps the time of a student's first sign-in.
func (tx *Tx) RecordSignIn(ctx context.Context, studentID, at int64) error {
	return tx.exec(ctx, `UPDATE students SET signed_in_at = $1 WHERE id = $2 AND signed_in_at = 0`, at, studentID)
}

// ClassesToJoin lists the classes that staff have entered for a school, in the order that they were added.
func (q Queries) ClassesToJoin(ctx context.Context, schoolID int64) ([]string, error) {
	return all(ctx, q, itself[string], `
		SELECT class FROM students
		WHERE school_id = $1 AND joined_at = 0 AND class <> ''
		GROUP BY class ORDER BY min(id)`, schoolID)
}
