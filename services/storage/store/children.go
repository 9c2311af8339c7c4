package store

import (
	"context"

	"daka/services/domain/model"
)

// addChildren adds a child for each new student, and returns the children's IDs by encrypted code.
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

// childOfStudent selects the child of the student $1.
const childOfStudent = `(SELECT child_id FROM students WHERE id = $1)`

// sameChild selects the child $1, and the children that a merge of records showed to be the same person. Such children keep separate
// rows only while both are in some other campaign.
const sameChild = `(
	SELECT CAST($1 AS BIGINT)
	UNION SELECT spare.child_id FROM children own JOIN spare_codes spare ON spare.sealed_code = own.sealed_code WHERE own.id = $1
	UNION SELECT twin.id FROM spare_codes spare JOIN children twin ON twin.sealed_code = spare.sealed_code WHERE spare.child_id = $1)`

// StudentsOfChild lists a child's records in every campaign. Where a campaign has two, the child's own comes first.
func (q Queries) StudentsOfChild(ctx context.Context, childID int64) ([]model.Student, error) {
	return all(ctx, q, studentFields, selectStudents+` WHERE s.child_id IN `+sameChild+` ORDER BY s.child_id <> $1, s.id`, childID)
}

// ChildByCode finds a child by sign-in code, including the code of a record that was merged into theirs. It returns 0 for none.
func (q Queries) ChildByCode(ctx context.Context, encryptedCode []byte) (int64, error) {
	return one(ctx, q, singleColumn[int64], `
		SELECT coalesce((SELECT id FROM children WHERE sealed_code = $1), (SELECT child_id FROM spare_codes WHERE sealed_code = $1), 0)`,
		encryptedCode)
}

// StudentByCode finds the first record of the child who has a code.
func (q Queries) StudentByCode(ctx context.Context, encryptedCode []byte) (model.Student, error) {
	return q.StudentByCodeIn(ctx, 0, encryptedCode)
}

// StudentByCodeIn is like StudentByCode, but looks in one campaign. A campaignID of 0 means all campaigns.
func (q Queries) StudentByCodeIn(ctx context.Context, campaignID int64, encryptedCode []byte) (model.Student, error) {
	childID, err := q.ChildByCode(ctx, encryptedCode)
	if err != nil {
		return model.Student{}, err
	}
	students, err := q.StudentsOfChild(ctx, childID)
	if err != nil {
		return model.Student{}, err
	}
	for _, student := range students {
		if campaignID == 0 || student.CampaignID == campaignID {
			return student, nil
		}
	}
	return model.Student{}, ErrNotFound
}

// ChildOfFormerSignIn returns the child that a deleted student's cookie still signs in, or ErrNotFound.
func (q Queries) ChildOfFormerSignIn(ctx context.Context, studentID, sessionVersion int64) (int64, error) {
	return one(ctx, q, singleColumn[int64],
		`SELECT child_id FROM former_sign_ins WHERE student_id = $1 AND session_version = $2`, studentID, sessionVersion)
}

// SpareCodes lists the encrypted codes of the records that were merged into a student's.
func (q Queries) SpareCodes(ctx context.Context, studentID int64) ([][]byte, error) {
	return all(ctx, q, singleColumn[[]byte], `SELECT sealed_code FROM spare_codes WHERE child_id = `+childOfStudent+` ORDER BY 1`, studentID)
}

// ReplaceCode replaces all of a child's sign-in codes with a new one. It signs the child out everywhere, and removes their reader links.
func (tx *Tx) ReplaceCode(ctx context.Context, studentID int64, encryptedCode []byte) error {
	if err := tx.RevokeStudentSessions(ctx, studentID); err != nil {
		return err
	}
	if err := tx.DropReaderLinks(ctx, studentID); err != nil {
		return err
	}
	return tx.SetCode(ctx, studentID, encryptedCode)
}

// SetCode is the part of ReplaceCode that changes the code.
func (tx *Tx) SetCode(ctx context.Context, studentID int64, encryptedCode []byte) error {
	if err := tx.noteChild(ctx, CodeReplaced, studentID); err != nil {
		return err
	}
	err := tx.exec(ctx, `
		DELETE FROM spare_codes
		WHERE child_id = `+childOfStudent+` OR sealed_code = (SELECT sealed_code FROM children WHERE id = `+childOfStudent+`)`, studentID)
	if err != nil {
		return err
	}
	return tx.exec(ctx, `UPDATE children SET sealed_code = $2 WHERE id = `+childOfStudent, studentID, encryptedCode)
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

// execForChild runs statements with the ID of a student's child as $1. That is 0 if the student doesn't exist.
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

// LockChild locks a child, so that nobody can revoke or delete them until the transaction ends.
func (tx *Tx) LockChild(ctx context.Context, id int64) error {
	return tx.exec(ctx, `SELECT id FROM children WHERE id = $1`+tx.dialect.lockRows, id)
}
