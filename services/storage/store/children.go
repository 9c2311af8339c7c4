package store

import (
	"cmp"
	"context"
	"errors"

	"daka/services/domain/model"
)

// addChildren stores the codes of new students, and returns the children's ids by code.
func (tx *Tx) addChildren(ctx context.Context, students []model.Student) (map[string]int64, error) {
	if len(students) == 0 {
		return nil, nil
	}
	last, err := one(ctx, tx.Queries, singleColumn[int64], `SELECT coalesce(max(id), 0) FROM children`)
	if err != nil {
		return nil, err
	}
	err = insertAll(ctx, tx, `INSERT INTO children (sealed_code)`, students, func(s model.Student) []any { return []any{s.EncryptedCode} })
	if err != nil {
		return nil, err
	}
	type child struct {
		id   int64
		code []byte
	}
	ids := make(map[string]int64, len(students))
	return ids, each(ctx, tx.Queries, func(c *child) []any { return []any{intColumn(&c.id), &c.code} }, func(c child) error {
		ids[string(c.code)] = c.id
		return nil
	}, `SELECT id, sealed_code FROM children WHERE id > $1`, last)
}

const childOfStudent = `(SELECT child_id FROM students WHERE id = $1)`

// sameChild lists the child $1 with those whom a merger of records has found to be the same. They stay apart
// only while both are in some other campaign.
const sameChild = `(
	SELECT CAST($1 AS BIGINT)
	UNION SELECT spare.child_id FROM children own JOIN spare_codes spare ON spare.sealed_code = own.sealed_code WHERE own.id = $1
	UNION SELECT twin.id FROM spare_codes spare JOIN children twin ON twin.sealed_code = spare.sealed_code WHERE spare.child_id = $1)`

// StudentsOfChild lists a child's records in every campaign. Where a campaign has two, the child's own comes first.
func (q Queries) StudentsOfChild(ctx context.Context, childID int64) ([]model.Student, error) {
	return all(ctx, q, studentFields, selectStudents+` WHERE s.child_id IN `+sameChild+` ORDER BY s.child_id <> $1, s.id`, childID)
}

// ChildByCode finds a child by sign-in code, which may be that of a record that was merged into theirs. It returns 0 for none.
func (q Queries) ChildByCode(ctx context.Context, snapshottedCode []byte) (int64, error) {
	return one(ctx, q, singleColumn[int64], `
		SELECT coalesce((SELECT id FROM children WHERE sealed_code = $1), (SELECT child_id FROM spare_codes WHERE sealed_code = $1), 0)`,
		snapshottedCode)
}

// StudentByCode finds the first record of the child who has a code.
func (q Queries) StudentByCode(ctx context.Context, snapshottedCode []byte) (model.Student, error) {
	return q.StudentByCodeIn(ctx, 0, snapshottedCode)
}

// StudentByCodeIn is StudentByCode within one campaign, or with 0 within all.
func (q Queries) StudentByCodeIn(ctx context.Context, campaignID int64, snapshottedCode []byte) (model.Student, error) {
	childID, err := q.ChildByCode(ctx, snapshottedCode)
	if err != nil {
		return model.Student{}, err
	}
	students, err := q.StudentsOfChild(ctx, childID)
	for _, student := range students {
		if campaignID == 0 || student.CampaignID == campaignID {
			return student, err
		}
	}
	return model.Student{}, cmp.Or(err, ErrNotFound)
}

// ChildOfFormerSignIn returns the child whom a sign-in of a deleted student still stands for, or ErrNotFound.
func (q Queries) ChildOfFormerSignIn(ctx context.Context, studentID, sessionVersion int64) (int64, error) {
	return one(ctx, q, singleColumn[int64],
		`SELECT child_id FROM former_sign_ins WHERE student_id = $1 AND session_version = $2`, studentID, sessionVersion)
}

// SpareCodes lists the sealed codes of the records that were merged into a student's.
func (q Queries) SpareCodes(ctx context.Context, studentID int64) ([][]byte, error) {
	return all(ctx, q, singleColumn[[]byte], `SELECT sealed_code FROM spare_codes WHERE child_id = `+childOfStudent+` ORDER BY 1`, studentID)
}

// ReplaceCode gives a student one new sign-in code for all that they had. It signs them out on every device, and ends their links to apps.
func (tx *Tx) ReplaceCode(ctx context.Context, studentID int64, snapshottedCode []byte) error {
	return errors.Join(
		tx.RevokeStudentSessions(ctx, studentID),
		tx.DropReaderLinks(ctx, studentID),
		tx.SetCode(ctx, studentID, snapshottedCode))
}

// SetCode is the part of ReplaceCode that changes the code.
func (tx *Tx) SetCode(ctx context.Context, studentID int64, snapshottedCode []byte) error {
	if err := tx.noteChild(ctx, CodeReplaced, studentID); err != nil {
		return err
	}
	err := tx.exec(ctx, `
		DELETE FROM spare_codes
		WHERE child_id = `+childOfStudent+` OR sealed_code = (SELECT sealed_code FROM children WHERE id = `+childOfStudent+`)`, studentID)
	if err != nil {
		return err
	}
	return tx.exec(ctx, `UPDATE children SET sealed_code = $2 WHERE id = `+childOfStudent, studentID, snapshottedCode)
}

// RevokeStudentSessions signs a student's child out on every device, in every campaign.
func (tx *Tx) RevokeStudentSessions(ctx context.Context, studentID int64) error {
	if err := tx.noteRevocation(ctx); err != nil {
		return err
	}
	if err := tx.noteChild(ctx, ChildSignedOut, studentID); err != nil {
		return err
	}
	return tx.execForChild(ctx, studentID,
		`UPDATE children SET session_version = session_version + 1 WHERE id IN `+sameChild,
		`UPDATE merged_students SET session_version = session_version + 1
		 WHERE student_id IN (SELECT id FROM students WHERE child_id IN `+sameChild+`)`,
		`DELETE FROM former_sign_ins WHERE child_id IN `+sameChild)
}

// execForChild runs statements in which $1 is a student's child, if the student exists.
func (tx *Tx) execForChild(ctx context.Context, studentID int64, statements ...string) error {
	childID, err := one(ctx, tx.Queries, singleColumn[int64], `SELECT coalesce(`+childOfStudent+`, 0)`, studentID)
	if err != nil {
		return err
	}
	return tx.execEach(ctx, []any{childID}, statements...)
}

// WithdrawName takes a child's masked name off the boards of every campaign that they are in.
func (tx *Tx) WithdrawName(ctx context.Context, childID int64) error {
	campaignIDs, err := all(ctx, tx.Queries, singleColumn[int64],
		`SELECT DISTINCT campaign_id FROM students WHERE child_id IN `+sameChild+` ORDER BY 1`, childID)
	if err != nil {
		return err
	}
	for _, id := range campaignIDs {
		if err := tx.Edited(ctx, id, ContentEdit()); err != nil {
			return err
		}
	}
	if err := tx.noteStudents(ctx, NameWithdrawn, `child_id IN `+sameChild, childID); err != nil {
		return err
	}
	return tx.exec(ctx, `UPDATE students SET public_name = FALSE WHERE child_id IN `+sameChild, childID)
}

// LockChild keeps those waiting who would revoke or delete a child.
func (tx *Tx) LockChild(ctx context.Context, id int64) error {
	return tx.exec(ctx, `SELECT id FROM children WHERE id = $1`+tx.dialect.lockRows, id)
}
