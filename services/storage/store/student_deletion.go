package store

import (
	"context"
	"time"

	"daka/services/domain/model"
)

// DeleteStudent removes a student with their ledger and what staff wrote of them, and takes them off every board and page.
func (tx *Tx) DeleteStudent(ctx context.Context, s model.Student, at int64) error {
	if err := tx.keepPlace(ctx, s, at); err != nil {
		return err
	}
	if err := tx.noteStudents(ctx, StudentDeleted, `id = $1`, s.ID); err != nil {
		return err
	}
	if err := tx.forgetRequestsOf(ctx, s); err != nil {
		return err
	}
	if err := tx.forgetReasonsAbout(ctx, s); err != nil {
		return err
	}
	return tx.removeRecord(ctx, s, at)
}

// keepPlace locks the campaign, and calls KeepPlaces for a record that is about to be removed.
func (tx *Tx) keepPlace(ctx context.Context, s model.Student, at int64) error {
	campaign, err := tx.LockCampaign(ctx, s.CampaignID) //nolint:forbidigo // a guardian may be deleting
	if err != nil {
		return err
	}
	return tx.KeepPlaces(ctx, &campaign, time.UnixMilli(at), model.Student{ID: s.ID})
}

// removeRecord is the part of a deletion that a merge needs too.
func (tx *Tx) removeRecord(ctx context.Context, s model.Student, at int64) error {
	// Edited comes first, since it locks the campaign.
	if err := tx.Edited(ctx, s.CampaignID, deletionEdit(at, s.ID)); err != nil {
		return err
	}
	if err := tx.deleteStudents(ctx, `id = $1`, s.ID); err != nil {
		return err
	}
	return tx.forgetAttendance(ctx, s)
}

// deleteStudents deletes the students who match where, the children who are then in no campaign, and the classes that are then unused.
// Children who are still in another campaign keep their sign-ins, and a class stays while a lock keeps places in it.
func (tx *Tx) deleteStudents(ctx context.Context, where string, args ...any) error {
	var ids, childIDs, classIDs []int64
	err := each(ctx, tx.Queries, func(row *[3]int64) []any { return []any{&row[0], &row[1], &row[2]} }, func(row [3]int64) error {
		ids = append(ids, row[0])
		childIDs = append(childIDs, row[1])
		classIDs = append(classIDs, row[2])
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
		// Two deletions in different campaigns must take turns, or each would see the other's student and keep the child.
		{statement: `SELECT id FROM children WHERE id` + among + ` ORDER BY id` + tx.dialect.lockRows, ids: childIDs},
		{statement: `INSERT INTO former_sign_ins (student_id, child_id, session_version, used)
		  SELECT s.id, s.child_id, session_version + version_shift, signed_in_at <> 0 FROM students s JOIN children ON children.id = s.child_id
		  WHERE s.id` + among + ` AND ` + inOtherCampaign, ids: ids},
		{statement: `INSERT INTO former_sign_ins (student_id, child_id, session_version, used)
		  SELECT former_id, s.child_id, session_version, signed_in_at <> 0 FROM merged_students JOIN students s ON s.id = student_id
		  WHERE s.id` + among + ` AND ` + inOtherCampaign + ` ON CONFLICT DO NOTHING`, ids: ids},
		{statement: `DELETE FROM students WHERE id` + among, ids: ids},
		{statement: `DELETE FROM children WHERE id` + among + `
		  AND NOT EXISTS (SELECT 1 FROM students WHERE child_id = children.id)`, ids: childIDs},
		{statement: `DELETE FROM classes WHERE id` + among + ` AND kept_places = '' AND NOT ` + classInUse, ids: classIDs},
	} {
		if err := tx.exec(ctx, step.statement, tx.dialect.list(step.ids)); err != nil {
			return err
		}
	}
	return tx.noteRevocation(ctx)
}
