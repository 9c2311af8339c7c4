package store

import (
	"context"
	"errors"
)

// FormerDetails are what a student's record said before staff corrected it by hand.
type FormerDetails struct {
	StudentID                               int64
	School, Class, Number, NumberHash, Name string
}

// CorrectStudent is PlaceStudent for a correction by hand, which the school's old file must neither undo nor double.
func (tx *Tx) CorrectStudent(ctx context.Context, was, now Student) error {
	if was.SchoolID == now.SchoolID && was.Class == now.Class && was.Name == now.Name &&
		was.Number == now.Number && was.NumberHash == now.NumberHash {
		return nil
	}
	return errors.Join(tx.rememberDetails(ctx, now.ID, was), tx.PlaceStudent(ctx, now))
}

func (tx *Tx) rememberDetails(ctx context.Context, studentID int64, was Student) error {
	return tx.exec(ctx, `
		INSERT INTO former_details (student_id, school, class, number, number_hash, name) VALUES ($1, $2, $3, $4, $5, $6)
		ON CONFLICT DO NOTHING`, studentID, was.School, was.Class, was.Number, was.NumberHash, was.Name)
}

// FormerDetailsOf lists one student's former details.
func (q Queries) FormerDetailsOf(ctx context.Context, studentID int64) ([]FormerDetails, error) {
	return q.formerDetails(ctx, `s.id`, studentID)
}

// FormerDetailsIn lists the former details of the students of a scope's campaign or school.
func (q Queries) FormerDetailsIn(ctx context.Context, scope Scope) ([]FormerDetails, error) {
	if scope.SchoolID != 0 {
		return q.formerDetails(ctx, `s.school_id`, scope.SchoolID)
	}
	return q.formerDetails(ctx, `s.campaign_id`, scope.CampaignID)
}

func (q Queries) formerDetails(ctx context.Context, column string, id int64) ([]FormerDetails, error) {
	return all(ctx, q, func(d *FormerDetails) []any {
		return []any{&d.StudentID, &d.School, &d.Class, &d.Number, &d.NumberHash, &d.Name}
	}, `SELECT d.student_id, d.school, d.class, d.number, d.number_hash, d.name
		FROM former_details d JOIN students s ON s.id = d.student_id
		WHERE `+column+` = $1 ORDER BY 1, 2, 3, 4, 6`, id)
}
