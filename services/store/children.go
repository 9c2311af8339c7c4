package store

import (
	"context"
	"errors"
)

// addChildren stores the codes of new students, and returns the children's ids by code.
func (tx *Tx) addChildren(ctx context.Context, students []Student) (map[string]int64, error) {
	if len(students) == 0 {
		return nil, nil
	}
	last, err := one(ctx, tx.Queries, itself[int64], `SELECT coalesce(max(id), 0) FROM children`)
	if err != nil {
		return nil, err
	}
	err = insertAll(ctx, tx, `INSERT INTO children (sealed_code)`, students, func(s Student) []any { return []any{s.SealedCode} })
	if err != nil {
		return nil, err
	}
	type child struct {
		id   int64
		code []byte
	}
	ids := make(map[string]int64, len(students))
	return ids, each(ctx, tx.Queries, func(c *child) []any { return []any{whole(&c.id), &c.code} }, func(c child) error {
		ids[string(c.code)] = c.id
		return nil
	}, `SELECT id, sealed_code FROM children WHERE id > $1`, last)
}

const childOfStudent = `(SELECT child_id FROM students WHERE id = $1)`

// StudentByCode finds a student by sign-in code, which may be that of a record that was merged into theirs.
func (q Queries) StudentByCode(ctx context.Context, sealedCode []byte) (Student, error) {
	return one(ctx, q, studentFields, selectStudents+`
		WHERE s.child_id = coalesce(
		    (SELECT id FROM children WHERE sealed_code = $1),
		    (SELECT child_id FROM spare_codes WHERE sealed_code = $1))`, sealedCode)
}

// SpareCodes lists the sealed codes of the records that were merged into a student's.
func (q Queries) SpareCodes(ctx context.Context, studentID int64) ([][]byte, error) {
	return all(ctx, q, itself[[]byte], `SELECT sealed_code FROM spare_codes WHERE child_id = `+childOfStudent+` ORDER BY 1`, studentID)
}

// ReplaceCode gives a student one new sign-in code for all that they had, and signs them out on every device.
func (tx *Tx) ReplaceCode(ctx context.Context, studentID int64, sealedCode []byte) error {
	return errors.Join(
		tx.exec(ctx, `UPDATE children SET sealed_code = $2 WHERE id = `+childOfStudent, studentID, sealedCode),
		tx.exec(ctx, `DELETE FROM spare_codes WHERE child_id = `+childOfStudent, studentID),
		tx.RevokeStudentSessions(ctx, studentID))
}

// RevokeStudentSessions signs a student out on every device.
func (tx *Tx) RevokeStudentSessions(ctx context.Context, studentID int64) error {
	return errors.Join(
		tx.exec(ctx, `UPDATE children SET session_version = session_version + 1 WHERE id = `+childOfStudent, studentID),
		tx.exec(ctx, `UPDATE merged_students SET session_version = session_version + 1 WHERE student_id = $1`, studentID))
}
