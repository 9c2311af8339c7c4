package store

import (
	"context"

	"daka/services/domain/model"
)

// schoolPairs joins each school of the campaign $1 to its copy in the campaign $2.
const schoolPairs = `schools old JOIN schools new ON new.name = old.name AND old.campaign_id = $1 AND new.campaign_id = $2`

// CopySchools gives a new campaign the schools of another, with their former names and coordinators, and its editors and observers. It
// returns a map from old to new school IDs.
func (tx *Tx) CopySchools(ctx context.Context, fromID, intoID int64) (map[int64]int64, error) {
	for _, statement := range []string{
		`INSERT INTO schools (campaign_id, name, district)
		 SELECT CAST($2 AS BIGINT), name, district FROM schools WHERE campaign_id = $1 ORDER BY id`,
		`INSERT INTO former_schools (school_id, former_id, name)
		 SELECT new.id, CASE former.former_id WHEN old.id THEN new.id ELSE former.former_id END, former.name
		 FROM ` + schoolPairs + ` JOIN former_schools former ON former.school_id = old.id`,
		`INSERT INTO grants (staff_id, school_id)
		 SELECT staff_id, new.id FROM ` + schoolPairs + ` JOIN grants ON grants.school_id = old.id WHERE class_id IS NULL`,
		`INSERT INTO duties (staff_id, campaign_id, office, district)
		 SELECT staff_id, CAST($2 AS BIGINT), office, district FROM duties WHERE campaign_id = $1`,
	} {
		if err := tx.exec(ctx, statement, fromID, intoID); err != nil {
			return nil, err
		}
	}
	ids := map[int64]int64{}
	return ids, each(ctx, tx.Queries, intPair, func(pair [2]int64) error {
		ids[pair[0]] = pair[1]
		return nil
	}, `SELECT old.id, new.id FROM `+schoolPairs, fromID, intoID)
}

// CopyClasses adds classes to the schools that their SchoolID names. Each ID is that of the original class, whose teachers are copied.
func (tx *Tx) CopyClasses(ctx context.Context, classes []model.Class) error {
	for _, c := range classes {
		id, err := tx.insertID(ctx, `
			INSERT INTO classes (school_id, label, grade, number, slips_printed)
			VALUES ($1, $2, $3, $4, EXISTS (SELECT 1 FROM classes WHERE id = $5 AND slips_printed)) RETURNING id`,
			c.SchoolID, c.Label, c.Grade, c.Number, c.ID)
		if err != nil {
			return err
		}
		err = tx.exec(ctx, `
			INSERT INTO grants (staff_id, school_id, class_id)
			SELECT staff_id, CAST($2 AS BIGINT), CAST($3 AS BIGINT) FROM grants WHERE class_id = $1`, c.ID, c.SchoolID, id)
		if err != nil {
			return err
		}
		err = insertAll(ctx, tx, `INSERT INTO former_labels (class_id, label)`, c.Former, func(label string) []any { return []any{id, label} })
		if err != nil {
			return err
		}
	}
	return nil
}

// StudentIDsByClass returns a campaign's student IDs, by class ID.
func (q Queries) StudentIDsByClass(ctx context.Context, campaignID int64) (map[int64][]int64, error) {
	members := map[int64][]int64{}
	return members, each(ctx, q, intPair, func(row [2]int64) error {
		members[row[0]] = append(members[row[0]], row[1])
		return nil
	}, `SELECT class_id, id FROM students WHERE campaign_id = $1 ORDER BY id`, campaignID)
}

// Cohort is a group of one campaign's students who are to be copied into a class of another campaign.
type Cohort struct {
	SchoolID   int64
	Class      string
	StudentIDs []int64
	// WithFormer also copies their former details, which are valid only within one school year.
	WithFormer bool
}

// CopyStudents enrols a cohort's children in a campaign, skipping deleted students. The new students have no consent and no ledger.
func (tx *Tx) CopyStudents(ctx context.Context, campaignID int64, cohort Cohort, at int64) error {
	classID, err := tx.ensureClass(ctx, cohort.SchoolID, cohort.Class)
	if err != nil {
		return err
	}
	if err := tx.exec(ctx, `UPDATE classes SET listed = TRUE WHERE id = $1`, classID); err != nil {
		return err
	}
	ids := tx.dialect.list(cohort.StudentIDs)
	err = tx.exec(ctx, `
		INSERT INTO students (campaign_id, school_id, class_id, added_at, child_id, number, number_hash, name, joined_at)
		SELECT CAST($2 AS BIGINT), CAST($3 AS BIGINT), CAST($4 AS BIGINT), CAST($5 AS BIGINT), child_id, number, number_hash, name, joined_at
		FROM students WHERE id`+tx.dialect.in("$1")+` ORDER BY id`+tx.dialect.shareRows+`
		ON CONFLICT DO NOTHING`, ids, campaignID, cohort.SchoolID, classID, at)
	if err != nil {
		return err
	}
	if !cohort.WithFormer {
		return nil
	}
	return tx.exec(ctx, `
		INSERT INTO former_details (student_id, school, class, number, number_hash, name, imported)
		SELECT new.id, d.school, d.class, d.number, d.number_hash, d.name, d.imported
		FROM former_details d CROSS JOIN students old CROSS JOIN students new
		WHERE d.student_id`+tx.dialect.in("$1")+` AND old.id = d.student_id AND new.child_id = old.child_id AND new.campaign_id = $2
		ON CONFLICT DO NOTHING`, ids, campaignID)
}
