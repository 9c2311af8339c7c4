package store

import (
	"context"

	"daka/services/domain/model"
)

// WaitingInClass counts the waiting requests that name a class in one way.
type WaitingInClass struct {
	Class    string
	Requests int
}

// CountWaitingByLabel counts a school's unanswered requests that were made after a moment, from the front page or by class links.
func (q Queries) CountWaitingByLabel(ctx context.Context, schoolID, askedAfter int64, fromFrontPage bool) ([]WaitingInClass, error) {
	return all(ctx, q, func(w *WaitingInClass) []any { return []any{&w.Class, &w.Requests} }, `
		SELECT class, count(*) FROM join_requests
		WHERE school_id = $1 AND state = 'waiting' AND asked_at > $2 AND from_front_page = $3 GROUP BY class`,
		schoolID, askedAfter, fromFrontPage)
}

// ClassesUsingDigits lists the classes of a school in which a waiting or approved request has these digits.
func (q Queries) ClassesUsingDigits(ctx context.Context, schoolID int64, digits string) ([]string, error) {
	return all(ctx, q, singleColumn[string], `
		SELECT class FROM join_requests WHERE school_id = $1 AND state IN ('waiting', 'approved') AND digits = $2`, schoolID, digits)
}

// WithdrawJoinRequest deletes a request with its taps.
func (tx *Tx) WithdrawJoinRequest(ctx context.Context, id int64) error {
	return tx.runNoted(ctx, RequestWithdrawn, id)
}

// requestsOfStudent matches the approved requests of a student, and of the records that were merged into them.
const requestsOfStudent = `campaign_id = $1 AND
	(student_id = $2 OR student_id IN (SELECT former_id FROM merged_students WHERE merged_students.student_id = $2))`

// RequestsOfStudent lists the approved requests that are still kept for a student, the oldest first.
func (q Queries) RequestsOfStudent(ctx context.Context, s model.Student) ([]model.JoinRequest, error) {
	return all(ctx, q, joinRequestFields, selectJoinRequests+` WHERE `+requestsOfStudent+` ORDER BY id`, s.CampaignID, s.ID)
}

// forgetRequestsOf deletes a student's approved requests. Each gets a restore note, since a backup may have it still waiting.
func (tx *Tx) forgetRequestsOf(ctx context.Context, s model.Student) error {
	requests, err := tx.RequestsOfStudent(ctx, s)
	if err != nil {
		return err
	}
	for _, request := range requests {
		if err := tx.WithdrawJoinRequest(ctx, request.ID); err != nil {
			return err
		}
	}
	return nil
}

// PurgeJoinRequests deletes all that a campaign's families have asked for.
func (tx *Tx) PurgeJoinRequests(ctx context.Context, campaignID int64) error {
	return tx.execEach(ctx, []any{campaignID},
		`DELETE FROM join_requests WHERE campaign_id = $1`, `DELETE FROM wanted_schools WHERE campaign_id = $1`)
}

// moveJoinRequests makes a class's requests follow it to another label or school. Call it before the class changes. Former labels
// wouldn't do, since another class may take the label, or have it already in the other school.
func (tx *Tx) moveJoinRequests(ctx context.Context, classID int64, to model.Class) error {
	type asked struct {
		schoolID     int64
		label, class string
	}
	labels, err := all(ctx, tx.Queries, func(a *asked) []any { return []any{&a.schoolID, &a.label, &a.class} }, `
		SELECT DISTINCT classes.school_id, classes.label, r.class
		FROM classes JOIN join_requests r ON r.school_id = classes.school_id WHERE classes.id = $1`, classID)
	if err != nil {
		return err
	}
	if len(labels) == 0 {
		return nil
	}
	classes, err := tx.Classes(ctx, labels[0].schoolID)
	if err != nil {
		return err
	}
	for _, a := range labels {
		if meant, _ := classes.Follow(a.class); meant.ID != classID && a.class != a.label {
			continue
		}
		err := tx.exec(ctx, `UPDATE join_requests SET school_id = $3, class = $4 WHERE school_id = $1 AND class = $2`,
			a.schoolID, a.class, to.SchoolID, to.Label)
		if err != nil {
			return err
		}
	}
	return nil
}
