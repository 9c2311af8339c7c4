package store

import (
	"context"
	"time"

	"daka/services/domain/model"
)

// liveTeacherRequests leaves out those that have expired by $1, and those that wait though their link was replaced, as after a restore.
const liveTeacherRequests = `
	FROM teacher_requests r JOIN schools ON schools.id = r.school_id
	WHERE asked_at > $1 AND (state <> 'waiting' OR link_version = teacher_link_version)`

const selectTeacherRequests = `
	SELECT r.id, school_id, staff_id, email, r.name, credential, classes, digits, asked_at, state` + liveTeacherRequests

func teacherRequestFields(r *model.TeacherRequest) []any {
	return []any{
		&r.ID, &r.SchoolID, &r.StaffID, &r.Login, &r.Name, &r.Credential, jsonColumn{target: &r.Classes}, &r.Digits, &r.AskedAt, &r.State,
	}
}

func teacherRequestsExpiredBy(now time.Time) int64 {
	return now.Add(-model.RequestLifetime).UnixMilli()
}

// TeacherLinkVersion returns how often a school's link for teachers has been replaced.
func (q Queries) TeacherLinkVersion(ctx context.Context, schoolID int64) (int64, error) {
	return one(ctx, q, singleColumn[int64], `SELECT teacher_link_version FROM schools WHERE id = $1`, schoolID)
}

// ReplaceTeacherLink ends a school's link for teachers, and the requests that wait.
func (tx *Tx) ReplaceTeacherLink(ctx context.Context, schoolID int64) error {
	if err := tx.runNoted(ctx, TeacherLinkReplaced, schoolID); err != nil {
		return err
	}
	return tx.exec(ctx, `DELETE FROM teacher_requests WHERE school_id = $1 AND state = 'waiting'`, schoolID)
}

// AddTeacherRequest stores a waiting request, and returns its ID.
func (tx *Tx) AddTeacherRequest(ctx context.Context, r model.TeacherRequest, linkVersion int64) (int64, error) {
	return one(ctx, tx.Queries, singleColumn[int64], `
		INSERT INTO teacher_requests (school_id, link_version, staff_id, email, name, credential, classes, digits, asked_at)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9) RETURNING id`,
		r.SchoolID, linkVersion, r.StaffID, r.Login, r.Name, r.Credential, jsonColumn{target: r.Classes}, r.Digits, r.AskedAt)
}

// TeacherRequest finds one of a school's requests, in any state.
func (q Queries) TeacherRequest(ctx context.Context, schoolID, id int64, now time.Time) (model.TeacherRequest, error) {
	return one(ctx, q, teacherRequestFields, selectTeacherRequests+` AND school_id = $2 AND r.id = $3`,
		teacherRequestsExpiredBy(now), schoolID, id)
}

// WaitingTeachers lists a school's unanswered requests, the oldest first.
func (q Queries) WaitingTeachers(ctx context.Context, schoolID int64, now time.Time) ([]model.TeacherRequest, error) {
	return all(ctx, q, teacherRequestFields, selectTeacherRequests+` AND school_id = $2 AND state = 'waiting' ORDER BY r.id`,
		teacherRequestsExpiredBy(now), schoolID)
}

// SchoolsOfWaitingTeachers returns the school of each unanswered request in a scope, the oldest first. For a whole campaign it takes
// only the schools that have no coordinator who can sign in.
func (q Queries) SchoolsOfWaitingTeachers(ctx context.Context, scope model.Scope, now time.Time) ([]int64, error) {
	query, id := ` AND school_id = $2`, scope.SchoolID
	if id == 0 {
		query, id = ` AND campaign_id = $2 AND NOT EXISTS (
			SELECT 1 FROM grants g JOIN staff ON staff.id = g.staff_id
			WHERE g.school_id = r.school_id AND g.class_id IS NULL AND password_hash <> '')`, scope.CampaignID
	}
	return all(ctx, q, singleColumn[int64], `SELECT school_id`+liveTeacherRequests+` AND state = 'waiting'`+query+` ORDER BY r.id`,
		teacherRequestsExpiredBy(now), id)
}

// AnswerTeacherRequest stores a request's outcome, and erases its credential.
func (tx *Tx) AnswerTeacherRequest(ctx context.Context, id int64, state model.RequestState) error {
	return tx.exec(ctx, `UPDATE teacher_requests SET state = $2, credential = '' WHERE id = $1`, id, string(state))
}

// PurgeTeacherRequests deletes all of a campaign's requests.
func (tx *Tx) PurgeTeacherRequests(ctx context.Context, campaignID int64) error {
	return tx.exec(ctx, `DELETE FROM teacher_requests WHERE school_id IN (SELECT id FROM schools WHERE campaign_id = $1)`, campaignID)
}
