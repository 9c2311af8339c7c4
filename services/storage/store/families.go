package store

import (
	"context"

	"daka/services/domain/model"
)

// RecordSignIn keeps the time of a student's first sign-in.
func (tx *Tx) RecordSignIn(ctx context.Context, studentID, at int64) error {
	return tx.exec(ctx, `UPDATE students SET signed_in_at = $1 WHERE id = $2 AND signed_in_at = 0`, at, studentID)
}

// ClassesToJoin lists the classes that staff have entered for a school, by grade and number.
func (q Queries) ClassesToJoin(ctx context.Context, schoolID int64) ([]string, error) {
	classes, err := q.classes(ctx, `classes.school_id = $1 AND classes.label <> '' AND (
		EXISTS (SELECT 1 FROM students WHERE class_id = classes.id AND joined_at = 0) OR
		EXISTS (SELECT 1 FROM grants WHERE class_id = classes.id))`, schoolID)
	return classes.Sorted().Labels(), err
}

// JoinedStudents lists one page of a campaign's students who came by a join link, the newest first.
func (q Queries) JoinedStudents(ctx context.Context, campaignID int64, page int) (model.Paged[model.Student], error) {
	limit, offset := model.PageBounds(page)
	rows, err := all(ctx, q, studentFields, selectStudents+`
		WHERE s.campaign_id = $1 AND s.joined_at <> 0
		ORDER BY s.joined_at DESC, s.id DESC LIMIT $2 OFFSET $3`, campaignID, limit, offset)
	return model.NewPaged(rows, page), err
}
