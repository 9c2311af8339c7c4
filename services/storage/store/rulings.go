package store

import (
	"context"

	"daka/services/domain/model"
)

const selectRulings = `
	SELECT r.id, r.campaign_id, r.school_id, r.class_id, schools.name, r.class, r.kind, r.signals, r.extent,
	       r.made_at, r.made_by, r.reason, r.reversed_at, r.reversed_by, r.reversal_reason
	FROM rulings r JOIN schools ON schools.id = r.school_id`

func rulingFields(r *model.Ruling) []any {
	return []any{
		&r.ID, &r.CampaignID, &r.SchoolID, &r.ClassID, &r.School, &r.Class, &r.Kind, jsonColumn{target: &r.Signals}, &r.Extent,
		&r.Made.At, &r.Made.By, &r.Made.Reason, &r.Reversed.At, &r.Reversed.By, &r.Reversed.Reason,
	}
}

// Rulings lists a campaign's rulings, the latest first.
func (q Queries) Rulings(ctx context.Context, campaignID int64) ([]model.Ruling, error) {
	return all(ctx, q, rulingFields, selectRulings+` WHERE r.campaign_id = $1 ORDER BY r.made_at DESC`, campaignID)
}

// RulingsOn lists the rulings that voided a student's days or disqualified them, the earliest first.
func (q Queries) RulingsOn(ctx context.Context, studentID int64) ([]model.Ruling, error) {
	return all(ctx, q, rulingFields,
		selectRulings+` WHERE r.id IN (SELECT ruling_id FROM ruled_students WHERE student_id = $1) ORDER BY r.made_at`, studentID)
}

// RuledStudents lists the students whom a ruling affected, and who still exist.
func (q Queries) RuledStudents(ctx context.Context, rulingID int64) ([]int64, error) {
	return all(ctx, q, singleColumn[int64], `SELECT student_id FROM ruled_students WHERE ruling_id = $1 ORDER BY student_id`, rulingID)
}

// BarredSchools lists the schools that are kept out of a campaign's awards.
func (q Queries) BarredSchools(ctx context.Context, campaignID int64) ([]int64, error) {
	return all(ctx, q, singleColumn[int64],
		`SELECT DISTINCT school_id FROM rulings WHERE campaign_id = $1 AND kind = $2 AND reversed_at = 0`, campaignID, string(model.Barring))
}

// AddRuling stores a ruling, with the students whom it affects.
func (tx *Tx) AddRuling(ctx context.Context, r model.Ruling, studentIDs []int64) error {
	id, err := tx.insertID(ctx, `
		INSERT INTO rulings (campaign_id, school_id, class_id, class, kind, signals, extent, made_at, made_by, reason,
		                     reversed_at, reversed_by, reversal_reason)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, 0, '', '') RETURNING id`,
		r.CampaignID, r.SchoolID, r.ClassID, r.Class, string(r.Kind), jsonColumn{target: r.Signals}, r.Extent,
		r.Made.At, r.Made.By, r.Made.Reason)
	if err != nil {
		return err
	}
	return insertAll(ctx, tx, `INSERT INTO ruled_students (student_id, ruling_id)`, studentIDs,
		func(studentID int64) []any { return []any{studentID, id} })
}

// ReverseRuling marks a ruling as reversed.
func (tx *Tx) ReverseRuling(ctx context.Context, id int64, reversal model.Attribution) error {
	return tx.exec(ctx, `UPDATE rulings SET reversed_at = $2, reversed_by = $3, reversal_reason = $4 WHERE id = $1`,
		id, reversal.At, reversal.By, reversal.Reason)
}

// Reinstate undoes one student's disqualification. If a ruling caused it, reversing that ruling no longer affects the student.
func (tx *Tx) Reinstate(ctx context.Context, studentID int64) error {
	if err := tx.SetDisqualified(ctx, studentID, false); err != nil {
		return err
	}
	return tx.exec(ctx, `
		DELETE FROM ruled_students
		WHERE student_id = $1 AND ruling_id IN (SELECT id FROM rulings WHERE kind = $2 AND reversed_at = 0)`,
		studentID, string(model.Disqualification))
}
