package store

import (
	"context"

	"daka/services/domain/model"
)

// CorrectStudent is PlaceStudent for a correction by hand. It remembers the former details, so that importing the school's old file
// neither undoes the correction nor adds the student again.
func (tx *Tx) CorrectStudent(ctx context.Context, was, now model.Student) error {
	if was.SchoolID == now.SchoolID && was.Class == now.Class && was.Name == now.Name &&
		was.Number == now.Number && was.NumberHash == now.NumberHash {
		return nil
	}
	if err := tx.rememberDetails(ctx, now.ID, was); err != nil {
		return err
	}
	return tx.PlaceStudent(ctx, now)
}

func (tx *Tx) rememberDetails(ctx context.Context, studentID int64, was model.Student) error {
	return tx.exec(ctx, `
		INSERT INTO former_details (student_id, school, class, number, number_hash, name) VALUES ($1, $2, $3, $4, $5, $6)
		ON CONFLICT (student_id, school, class, number, number_hash, name) DO UPDATE SET imported = FALSE`,
		studentID, was.School, was.Class, was.Number, was.NumberHash, was.Name)
}

// ImportStudent is PlaceStudent for an import. It remembers the class that the student leaves, so that importing that class's old list
// doesn't add the student again.
func (tx *Tx) ImportStudent(ctx context.Context, now model.Student) error {
	err := tx.exec(ctx, `
		INSERT INTO former_details (student_id, school, class, number, number_hash, name, imported)
		SELECT s.id, schools.name, classes.label, s.number, s.number_hash, s.name, TRUE
		FROM students s JOIN schools ON schools.id = s.school_id JOIN classes ON classes.id = s.class_id
		WHERE s.id = $1 AND (s.school_id <> $2 OR classes.label <> $3)
		ON CONFLICT DO NOTHING`, now.ID, now.SchoolID, now.Class)
	if err != nil {
		return err
	}
	return tx.PlaceStudent(ctx, now)
}

// FormerStudents lists the former details that name a scope's school, by any name that it has had.
func (q Queries) FormerStudents(ctx context.Context, scope model.Scope) ([]model.FormerStudent, error) {
	return all(ctx, q, func(p *model.FormerStudent) []any {
		return append(formerFields(&p.Was), &p.SchoolID, &p.Class, &p.Name)
	}, `
		SELECT `+formerColumns+`, s.school_id, classes.label, s.name
		FROM former_details d CROSS JOIN students s JOIN classes ON classes.id = s.class_id
		WHERE s.id = d.student_id AND s.campaign_id = $1
		  AND d.school IN (SELECT name FROM schools WHERE id = $2 UNION SELECT name FROM former_schools WHERE school_id = $2)
		ORDER BY 1, 2, 3, 4, 6`, scope.CampaignID, scope.SchoolID)
}

const formerColumns = `d.student_id, d.school, d.class, d.number, d.number_hash, d.name, d.imported`

func formerFields(d *model.FormerDetails) []any {
	return []any{&d.StudentID, &d.School, &d.Class, &d.Number, &d.NumberHash, &d.Name, &d.Imported}
}

// FormerDetailsOf lists one student's former details.
func (q Queries) FormerDetailsOf(ctx context.Context, studentID int64) ([]model.FormerDetails, error) {
	return q.formerDetails(ctx, `s.id`, studentID)
}

// FormerDetailsIn lists the former details of the students of a scope's campaign or school.
func (q Queries) FormerDetailsIn(ctx context.Context, scope model.Scope) ([]model.FormerDetails, error) {
	if scope.SchoolID != 0 {
		return q.formerDetails(ctx, `s.school_id`, scope.SchoolID)
	}
	return q.formerDetails(ctx, `s.campaign_id`, scope.CampaignID)
}

func (q Queries) formerDetails(ctx context.Context, column string, id int64) ([]model.FormerDetails, error) {
	return all(ctx, q, formerFields, `SELECT `+formerColumns+`
		FROM former_details d JOIN students s ON s.id = d.student_id
		WHERE `+column+` = $1 ORDER BY 1, 2, 3, 4, 6`, id)
}
