package store

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"daka/services/domain/model"
)

// SchoolSizes lists a campaign's schools in the order that they were added.
func (q Queries) SchoolSizes(ctx context.Context, campaignID int64) ([]model.SchoolSize, error) {
	return q.schoolSizes(ctx, "campaign_id", campaignID)
}

// schoolSizes counts from the index alone, which spares a look-up of each student's row.
func (q Queries) schoolSizes(ctx context.Context, column string, value int64) ([]model.SchoolSize, error) {
	return all(ctx, q, func(e *model.SchoolSize) []any {
		return []any{
			&e.SchoolID, &e.School, &e.District, &e.Locked, intakeColumn{of: &e.LockedLate}, jsonColumn{target: &e.KeptByGrade}, &e.Roster,
		}
	}, `
		SELECT id, name, district, locked_enrolment, locked_late, kept_by_grade, (SELECT count(*) FROM students WHERE school_id = schools.id)
		FROM schools WHERE `+column+` = $1 ORDER BY id`, value)
}

// LockedEnrolment returns a school's fixed size, or 0.
func (q Queries) LockedEnrolment(ctx context.Context, schoolID int64) (int64, error) {
	return one(ctx, q, singleColumn[int64], `SELECT coalesce(max(locked_enrolment), 0) FROM schools WHERE id = $1`, schoolID)
}

// LockEnrolment fixes one school's size, of which late count only from a later day. With 0 it lets the school and its classes follow
// their rosters.
func (tx *Tx) LockEnrolment(ctx context.Context, schoolID, size int64, late model.Intake) error {
	err := tx.exec(ctx, `
		UPDATE schools SET locked_enrolment = $1, locked_late = $3, locked_through = (SELECT coalesce(max(id), 0) FROM students)
		WHERE id = $2`, size, schoolID, intakeColumn{of: &late})
	if err != nil || size != 0 {
		return err
	}
	return tx.execEach(ctx, []any{schoolID},
		`UPDATE schools SET kept_by_grade = 'null' WHERE id = $1`,
		`UPDATE classes SET kept_places = '' WHERE school_id = $1`)
}

// LockEnrolments fixes each school's size on each day at that of the given classes, unless it is fixed already.
func (tx *Tx) LockEnrolments(ctx context.Context, campaignID int64, classes []model.ClassSize) error {
	schools, err := tx.SchoolsWithoutRosterSizes(ctx, campaignID)
	if err != nil {
		return err
	}
	sizes, late := map[int64]int64{}, map[int64]model.Intake{}
	for _, class := range classes {
		sizes[class.SchoolID] += class.Enrolled
		late[class.SchoolID] = append(late[class.SchoolID], class.Late...)
	}
	for _, school := range schools {
		if id := school.SchoolID; school.Locked == 0 && sizes[id] > 0 {
			if err := tx.LockEnrolment(ctx, id, sizes[id], model.IntakeOf(late[id]...)); err != nil {
				return err
			}
		}
	}
	return nil
}

// UnlockEnrolments lets the size of every school and class follow its roster.
func (tx *Tx) UnlockEnrolments(ctx context.Context, campaignID int64) error {
	return tx.execEach(ctx, []any{campaignID},
		`UPDATE schools SET locked_enrolment = 0, locked_late = '', kept_by_grade = 'null' WHERE campaign_id = $1`,
		`UPDATE classes SET kept_places = '' WHERE kept_places <> '' AND school_id IN (SELECT id FROM schools WHERE campaign_id = $1)`)
}

// ClassSizes lists a campaign's classes by ID, as of what was stored before storedBefore. LateAtMidnight also leaves out the entries
// that were made by hand from midnight on.
func (q Queries) ClassSizes(ctx context.Context, campaignID, storedBefore, midnight int64) ([]model.ClassSize, error) {
	return q.classSizes(ctx, `schools.campaign_id = $1`, campaignID, storedBefore, midnight)
}

// ClassSize is like ClassSizes, for one class.
func (q Queries) ClassSize(ctx context.Context, classID, storedBefore, midnight int64) (model.ClassSize, error) {
	sizes, err := q.classSizes(ctx, `classes.id = $1`, classID, storedBefore, midnight)
	if err != nil || len(sizes) == 0 {
		return model.ClassSize{}, cmp.Or(err, ErrNotFound)
	}
	return sizes[0], nil
}

// classSizes is one statement, so that a class's size and its late students always agree.
func (q Queries) classSizes(ctx context.Context, where string, value any, storedBefore, midnight int64) ([]model.ClassSize, error) {
	late := func(byHandBefore, condition string) string {
		return `(SELECT ` + fmt.Sprintf(q.dialect.concat, "("+countsFrom("$2", byHandBefore)+")") + ` FROM students s
			WHERE s.class_id = classes.id AND s.arrived_on <> 0 AND s.added_at < $2 AND ` + condition + `)`
	}
	type row struct {
		model.ClassSize
		backdated, backdatedAtMidnight model.Intake
	}
	var sizes []model.ClassSize
	err := each(ctx, q, func(r *row) []any {
		return []any{
			&r.ID, &r.SchoolID, &r.Label, &r.Grade, intakeColumn{of: &r.Kept}, &r.Enrolled,
			arrivalsColumn{to: &r.Late}, arrivalsColumn{to: &r.backdated}, arrivalsColumn{to: &r.backdatedAtMidnight},
		}
	}, func(r row) error {
		r.Late, r.LateAtMidnight = r.Late.Plus(r.backdated), r.Late.Plus(r.backdatedAtMidnight)
		sizes = append(sizes, r.ClassSize)
		return nil
	}, `SELECT classes.id, school_id, label, grade, kept_places,
		       (SELECT count(*) FROM students WHERE class_id = classes.id AND added_at < $2),
		       `+late("$2", "NOT s.backdated")+`, `+late("$2", "s.backdated")+`, `+late("$3", "s.backdated")+`
		FROM schools JOIN classes ON classes.school_id = schools.id WHERE `+where+` ORDER BY classes.id`, value, storedBefore, midnight)
	return sizes, err
}

// ClassSizesOfSchool lists one school's classes as they are now.
func (q Queries) ClassSizesOfSchool(ctx context.Context, schoolID int64) ([]model.ClassSize, error) {
	return q.classSizes(ctx, `schools.id = $1`, schoolID, math.MaxInt64, math.MaxInt64)
}

// SchoolsWithoutRosterSizes is like SchoolSizes, but leaves Roster at 0. It is for a caller that adds up the classes itself.
func (q Queries) SchoolsWithoutRosterSizes(ctx context.Context, campaignID int64) ([]model.SchoolSize, error) {
	return q.schoolsWithoutRosterSizes(ctx, `campaign_id = $1`, campaignID)
}

func (q Queries) schoolsWithoutRosterSizes(ctx context.Context, where string, value any) ([]model.SchoolSize, error) {
	return all(ctx, q, func(e *model.SchoolSize) []any {
		return []any{&e.SchoolID, &e.School, &e.District, &e.Locked, intakeColumn{of: &e.LockedLate}, jsonColumn{target: &e.KeptByGrade}}
	}, `SELECT id, name, district, locked_enrolment, locked_late, kept_by_grade FROM schools WHERE `+where+` ORDER BY id`, value)
}
