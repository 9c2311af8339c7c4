package store

import (
	"context"

	"daka/services/domain/model"
)

// noteRevocation raises the count of revocations. Call it in every transaction that ends a student's sign-in.
func (tx *Tx) noteRevocation(ctx context.Context) error {
	return tx.exec(ctx, `INSERT INTO revocations DEFAULT VALUES`)
}

// Revocations returns a count that rises whenever a sign-in ends. The highest ID wouldn't do, since PostgreSQL may commit a lower ID
// later.
func (q Queries) Revocations(ctx context.Context) (int64, error) {
	return one(ctx, q, singleColumn[int64], `SELECT count(*) FROM revocations`)
}

// SignIns lists the session version of each of a campaign's students, sorted by student ID.
func (q Queries) SignIns(ctx context.Context, campaignID int64) ([]model.SignIn, error) {
	return all(ctx, q, func(s *model.SignIn) []any { return []any{intColumn(&s.StudentID), intColumn(&s.Version)} }, `
		SELECT s.id, children.session_version + s.version_shift
		FROM students s JOIN children ON children.id = s.child_id
		WHERE s.campaign_id = $1 ORDER BY s.id`, campaignID)
}
