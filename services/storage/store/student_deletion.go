package store

import (
	"context"
	"errors"

	"daka/services/domain/model"
)

// DeleteStudent removes a student with their ledger and what staff wrote of them, and takes them off every board and page.
func (tx *Tx) DeleteStudent(ctx context.Context, s model.Student, at int64) error {
	if _, err := tx.LockCampaign(ctx, s.CampaignID); err != nil { //nolint:forbidigo // only for the order of locks
		return err
	}
	if err := tx.noteStudents(ctx, StudentDeleted, `id = $1`, s.ID); err != nil {
		return err
	}
	if err := tx.forgetReasonsAbout(ctx, s); err != nil {
		return err
	}
	return tx.removeRecord(ctx, s, at)
}

// removeRecord is the part of a deletion that a merger needs too.
func (tx *Tx) removeRecord(ctx context.Context, s model.Student, at int64) error {
	return errors.Join(
		tx.Edited(ctx, s.CampaignID, deletionEdit(at, s.ID)), // first, since it locks the campaign
		tx.deleteStudents(ctx, `id = $1`, s.ID),
		tx.forgetAttendance(ctx, s))
}

// deleteStudents also removes the children who are then in no campaign, and the classes that nobody is in or teaches.
// The other children keep their sign-ins.
func (tx *Tx) deleteStudents(ctx context.Context, where string, args ...any) error {
	var ids, childIDs, classIDs []int64
	err := each(ctx, tx.Queries, func(row *[3]int64) []any { return []any{&row[0], &row[1], &row[2]} }, func(row [3]int64) error {
		ids, childIDs, classIDs = append(ids, row[0]), append(childIDs, row[1]), append(classIDs, row[2])
		return nil
	}, `SELECT id, child_id, class_id FROM students WHERE `+where+` ORDER BY id`+tx.dialect.lockRows, args...)
	if err != nil {
		return err
	}
	among := tx.dialect.in("$1")
	const inOtherCampaign = `EXISTS (SELECT 1 FROM students other WHERE other.child_id = s.child_id AND other.id <> s.id)`
	for _, step := range []struct {
		statement string
		ids       []int64
	}{
		// Two deletions in different campaigns take turns, or each would leave the child to the other.
		{`SELECT id FROM children WHERE id` + among + ` ORDER BY id` + tx.dialect.lockRows, childIDs},
		{`INSERT INTO former_sign_ins (student_id, child_id, session_version)
		  SELECT s.id, s.child_id, session_version + version_shift FROM students s JOIN children ON children.id = s.child_id
		  WHERE s.id` + among + ` AND ` + inOtherCampaign, ids},
		{`INSERT INTO former_sign_ins (student_id, child_id, session_version)
		  SELECT former_id, s.child_id, session_version FROM merged_students JOIN students s ON s.id = student_id
		  WHERE s.id` + among + ` AND ` + inOtherCampaign + ` ON CONFLICT DO NOTHING`, ids},
		{`DELETE FROM students WHERE id` + among, ids},
		{`DELETE FROM children WHERE id` + among + ` AND NOT EXISTS (SELECT 1 FROM students WHERE child_id = children.id)`, childIDs},
		{`DELETE FROM classes WHERE id` + among + ` AND NOT ` + classInUse, classIDs},
	} {
		if err := tx.exec(ctx, step.statement, tx.dialect.list(step.ids)); err != nil {
			return err
		}
	}
	return tx.noteRevocation(ctx)
}
