package store

import (
	"context"

	"daka/services/domain/model"
)

// SchoolSizes lists a campaign's schools in the order that they were added.
func (q Queries) SchoolSizes(ctx context.Context, campaignID int64) ([]model.SchoolSize, error) {
	return q.schoolSizes(ctx, "campaign_id", campaignID)
}

// schoolSizes counts from the index alone, which spares a look-up of each student's row.
func (q Queries) schoolSizes(ctx context.Context, column string, value int64) ([]model.SchoolSize, error) {
	return all(ctx, q, func(e *model.SchoolSize) []any {
		return []any{&e.SchoolID, &e.School, &e.District, &e.Locked, &e.Roster}
	}, `
		SELECT id, name, district, locked_enrolment, (SELECT count(*) FROM students WHERE school_id = schools.id)
		FROM schools WHERE `+column+` = $1 ORDER BY id`, value)
}

// LockedEnrolment returns a school's fixed size, or 0.
func (q Queries) LockedEnrolment(ctx context.Context, schoolID int64) (int64, error) {
	return one(ctx, q, singleColumn[int64], `SELECT coalesce(max(locked_enrolment), 0) FROM schools WHERE id = $1`, schoolID)
}

// LockEnrolment fixes one school's size, or with 0 lets it follow the roster.
func (tx *Tx) LockEnrolment(ctx context.Context, schoolID, size int64) error {
	return tx.exec(ctx, `UPDATE schools SET locked_enrolment = $1 WHERE id = $2`, size, schoolID)
}

// LockEnrolments fixes each school's size at that of its roster, unless it is fixed already.
func (tx *Tx) LockEnrolments(ctx context.Context, campaignID int64) error {
	return tx.exec(ctx, `
		UPDATE schools SET locked_enrolment = (SELECT count(*) FROM students WHERE school_id = schools.id)
		WHERE campaign_id = $1 AND locked_enrolment = 0`, campaignID)
}

// UnlockEnrolments lets every school's size follow its roster.
func (tx *Tx) UnlockEnrolments(ctx context.Context, campaignID int64) error {
	return tx.exec(ctx, `UPDATE schools SET locked_enrolment = 0 WHERE campaign_id = $1`, campaignID)
}

// ClassSizes lists a campaign's classes by ID. Enrolled counts the students added before addedBefore, and Joined counts those among
// them who came by a join link since joinedSince.
func (q Queries) ClassSizes(ctx context.Context, campaignID, addedBefore, joinedSince int64) ([]model.ClassSize, error) {
	return all(ctx, q, classSizeFields, selectClassSizes+` WHERE campaign_id = $1 ORDER BY classes.id`, campaignID, addedBefore, joinedSince)
}

// ClassSize is like ClassSizes, for one class.
func (q Queries) ClassSize(ctx context.Context, classID, addedBefore, joinedSince int64) (model.ClassSize, error) {
	return one(ctx, q, classSizeFields, selectClassSizes+` WHERE classes.id = $1`, classID, addedBefore, joinedSince)
}

const selectClassSizes = `
	SELECT classes.id, school_id, label, grade, (SELECT count(*) FROM students WHERE class_id = classes.id AND added_at < $2),
	       (SELECT count(*) FROM students WHERE class_id = classes.id AND joined_at <> 0 AND joined_at >= $3 AND added_at < $2)
	FROM schools JOIN classes ON classes.school_id = schools.id`

func classSizeFields(c *model.ClassSize) []any {
	return []any{&c.ID, &c.SchoolID, &c.Label, &c.Grade, &c.Enrolled, &c.Joined}
}

// ClassSizesOfSchool lists one school's classes as they are now.
func (q Queries) ClassSizesOfSchool(ctx context.Context, schoolID int64) ([]model.ClassSize, error) {
	return all(ctx, q, func(c *model.ClassSize) []any { return []any{&c.ID, &c.SchoolID, &c.Label, &c.Grade, &c.Enrolled} }, `
		SELECT id, school_id, label, grade, (SELECT count(*) FROM students WHERE class_id = classes.id)
		FROM classes WHERE school_id = $1 ORDER BY id`, schoolID)
}

// SchoolsWithoutRosterSizes is like SchoolSizes, but leaves Roster at 0. It is for a caller that adds up the classes itself.
func (q Queries) SchoolsWithoutRosterSizes(ctx context.Context, campaignID int64) ([]model.SchoolSize, error) {
	return all(ctx, q, func(e *model.SchoolSize) []any { return []any{&e.SchoolID, &e.School, &e.District, &e.Locked} },
		`SELECT id, name, district, locked_enrolment FROM schools WHERE campaign_id = $1 ORDER BY id`, campaignID)
}
