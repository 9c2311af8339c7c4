package store

import (
	"context"

	"daka/services/domain/model"
)

const selectAdmissions = `SELECT id, child_id, digits, approved_at, staff_id, guarded_until, code_used FROM admissions`

func admissionFields(a *model.Admission) []any {
	return []any{&a.ID, &a.ChildID, &a.Digits, &a.ApprovedAt, &a.StaffID, &a.GuardedUntil, &a.CodeUsed}
}

// Admission finds an admission that hasn't been undone.
func (q Queries) Admission(ctx context.Context, id int64) (model.Admission, error) {
	return one(ctx, q, admissionFields, selectAdmissions+` WHERE id = $1`, id)
}

// AdmissionsOfChild lists a child's admissions, the oldest first.
func (q Queries) AdmissionsOfChild(ctx context.Context, childID int64) ([]model.Admission, error) {
	return all(ctx, q, admissionFields, selectAdmissions+` WHERE child_id IN `+sameChild+` ORDER BY id`, childID)
}

// AddAdmission stores an admission, and returns its ID.
func (tx *Tx) AddAdmission(ctx context.Context, a model.Admission) (int64, error) {
	return one(ctx, tx.Queries, singleColumn[int64], `
		INSERT INTO admissions (child_id, digits, approved_at, staff_id, guarded_until, code_used)
		VALUES ($1, $2, $3, $4, $5, $6) RETURNING id`,
		a.ChildID, a.Digits, a.ApprovedAt, a.StaffID, a.GuardedUntil, a.CodeUsed)
}
