package store

import (
	"context"

	"daka/services/domain/model"
)

// TaughtClasses lists the IDs of a school's classes that have a teacher who has taken up their account.
func (q Queries) TaughtClasses(ctx context.Context, schoolID int64) ([]int64, error) {
	return all(ctx, q, singleColumn[int64], `
		SELECT DISTINCT class_id FROM grants JOIN staff ON staff.id = staff_id
		WHERE school_id = $1 AND class_id IS NOT NULL AND password_hash <> ''`, schoolID)
}

// RequestsBySchool counts the unanswered requests that were made after a moment, and those of them that were made by a later one.
// The school with the most of these comes first.
func (q Queries) RequestsBySchool(ctx context.Context, campaignID, askedAfter, overdueBy int64) ([]model.RequestQueue, error) {
	return all(ctx, q, func(r *model.RequestQueue) []any { return []any{&r.SchoolID, &r.Name, &r.Waiting, &r.Overdue} }, `
		SELECT schools.id, schools.name, count(*), count(*) FILTER (WHERE asked_at <= $3)
		FROM join_requests r JOIN schools ON schools.id = r.school_id
		WHERE r.campaign_id = $1 AND state = 'waiting' AND asked_at > $2
		GROUP BY schools.id, schools.name ORDER BY 4 DESC, 3 DESC, 1`, campaignID, askedAfter, overdueBy)
}

// DropWaitingTaps deletes the taps of a request that was declined.
func (tx *Tx) DropWaitingTaps(ctx context.Context, requestID int64) error {
	return tx.exec(ctx, `DELETE FROM waiting_taps WHERE request_id = $1`, requestID)
}

// SetRequestClass makes a request ask for another class of its school.
func (tx *Tx) SetRequestClass(ctx context.Context, id int64, label string) error {
	return tx.exec(ctx, `UPDATE join_requests SET class = $2 WHERE id = $1`, id, label)
}

// HasEarlierSignIn reports whether a child has a reader's link, or a record that is gone to which a phone is still signed in.
func (q Queries) HasEarlierSignIn(ctx context.Context, childID int64) (bool, error) {
	return one(ctx, q, singleColumn[bool], `SELECT EXISTS (SELECT 1 FROM reader_links WHERE child_id IN `+sameChild+`)
		OR EXISTS (SELECT 1 FROM former_sign_ins WHERE used AND child_id IN `+sameChild+`)`, childID)
}
