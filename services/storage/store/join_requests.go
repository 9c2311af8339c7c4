package store

import (
	"context"

	"daka/services/domain/model"
)

const selectJoinRequests = `
	SELECT id, campaign_id, school_id, class, name, digits, from_front_page, asked_at, consented_at, state,
	       coalesce(admission_id, 0), student_id, session_version
	FROM join_requests`

func joinRequestFields(r *model.JoinRequest) []any {
	return []any{
		&r.ID, &r.CampaignID, &r.SchoolID, &r.Class, &r.Name, &r.Digits, &r.FromFrontPage, &r.AskedAt, &r.ConsentedAt, &r.State,
		&r.AdmissionID, &r.SignIn.StudentID, &r.SignIn.Version,
	}
}

// JoinRequest finds a request.
func (q Queries) JoinRequest(ctx context.Context, id int64) (model.JoinRequest, error) {
	return one(ctx, q, joinRequestFields, selectJoinRequests+` WHERE id = $1`, id)
}

// LockJoinRequest is JoinRequest, and holds the request until the transaction ends, so that a tap and a decision take turns.
func (tx *Tx) LockJoinRequest(ctx context.Context, id int64) (model.JoinRequest, error) {
	return one(ctx, tx.Queries, joinRequestFields, selectJoinRequests+` WHERE id = $1`+tx.dialect.lockRows, id)
}

// WaitingRequests lists a school's unanswered requests that were made after a moment, the oldest first.
func (q Queries) WaitingRequests(ctx context.Context, schoolID, askedAfter int64) ([]model.JoinRequest, error) {
	return all(ctx, q, joinRequestFields, selectJoinRequests+` WHERE school_id = $1 AND state = 'waiting' AND asked_at > $2 ORDER BY id`,
		schoolID, askedAfter)
}

// AddJoinRequest stores a waiting request, and returns its ID.
func (tx *Tx) AddJoinRequest(ctx context.Context, r model.JoinRequest) (int64, error) {
	return one(ctx, tx.Queries, singleColumn[int64], `
		INSERT INTO join_requests (campaign_id, school_id, class, name, digits, from_front_page, asked_at, consented_at)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8) RETURNING id`,
		r.CampaignID, r.SchoolID, r.Class, r.Name, r.Digits, r.FromFrontPage, r.AskedAt, r.ConsentedAt)
}

// DecideJoinRequest stores a request's state, and the sign-in of an approved one.
func (tx *Tx) DecideJoinRequest(ctx context.Context, r model.JoinRequest) error {
	return tx.exec(ctx, `
		UPDATE join_requests SET state = $2, admission_id = nullif(CAST($3 AS BIGINT), 0), student_id = $4, session_version = $5
		WHERE id = $1`, r.ID, string(r.State), r.AdmissionID, r.SignIn.StudentID, r.SignIn.Version)
}

// WaitingTaps lists a request's taps by day.
func (q Queries) WaitingTaps(ctx context.Context, requestID int64) ([]model.WaitingTap, error) {
	return all(ctx, q, func(t *model.WaitingTap) []any { return []any{&t.RequestID, intColumn(&t.Day), &t.MadeAt} },
		`SELECT request_id, day, made_at FROM waiting_taps WHERE request_id = $1 ORDER BY day`, requestID)
}

// AddWaitingTap stores a tap, and reports whether it is the day's first.
func (tx *Tx) AddWaitingTap(ctx context.Context, t model.WaitingTap) (bool, error) {
	return tx.affects(ctx, `INSERT INTO waiting_taps (request_id, day, made_at) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`,
		t.RequestID, int64(t.Day), t.MadeAt)
}
