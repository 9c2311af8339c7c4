package store

import (
	"context"

	"daka/services/domain/model"
	"daka/services/platform/civil"
)

// StandingAdmissions returns those of some admissions that haven't been undone. An undoing holds the locks of the child's students, so
// the answer lasts while the caller holds one of them.
func (tx *Tx) StandingAdmissions(ctx context.Context, ids ...int64) ([]int64, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	return all(ctx, tx.Queries, singleColumn[int64], `SELECT id FROM admissions WHERE id`+tx.dialect.in("$1"), tx.dialect.list(ids))
}

// AdmissionsOfChildren lists some children's admissions, the latest first.
func (q Queries) AdmissionsOfChildren(ctx context.Context, childIDs []int64) ([]model.Admission, error) {
	return all(ctx, q, admissionFields, selectAdmissions+` WHERE child_id`+q.dialect.in("$1")+` ORDER BY id DESC`, q.dialect.list(childIDs))
}

// ApprovedRequests lists the requests that are still kept of a child's admissions, the oldest first.
func (q Queries) ApprovedRequests(ctx context.Context, childID int64) ([]model.JoinRequest, error) {
	return all(ctx, q, joinRequestFields,
		selectJoinRequests+` WHERE admission_id IN (SELECT id FROM admissions WHERE child_id IN `+sameChild+`) ORDER BY id`, childID)
}

// NoteCodeUsed records that a child has signed in without an admission.
func (tx *Tx) NoteCodeUsed(ctx context.Context, childID int64) error {
	return tx.exec(ctx, `UPDATE admissions SET code_used = TRUE WHERE child_id IN `+sameChild, childID)
}

// Traces are what an admitted phone left on one student's record, beside ledger entries.
type Traces struct {
	Consent, PublicName bool
	Readings            []civil.Day
	WaitingClaims       []int64
}

// TracesOf returns what an admission's phone left on a student's record.
func (q Queries) TracesOf(ctx context.Context, admissionID, studentID int64) (Traces, error) {
	traces, err := one(ctx, q, func(t *Traces) []any { return []any{&t.Consent, &t.PublicName} }, `
		SELECT consented_at <> 0 AND consent_admission_id = $1, public_name AND (consent_admission_id = $1 OR name_admission_id = $1)
		FROM students WHERE id = $2`, admissionID, studentID)
	if err != nil {
		return Traces{}, err
	}
	traces.Readings, err = all(ctx, q, func(day *civil.Day) []any { return []any{intColumn(day)} },
		`SELECT day FROM readings WHERE admission_id = $1 AND student_id = $2 ORDER BY day`, admissionID, studentID)
	if err != nil {
		return Traces{}, err
	}
	traces.WaitingClaims, err = all(ctx, q, singleColumn[int64],
		`SELECT id FROM claims WHERE admission_id = $1 AND student_id = $2 AND status = $3`, admissionID, studentID, string(model.ClaimWaiting))
	return traces, err
}

// DropConsent removes the consent from a student's record, so that the next phone is asked for it.
func (tx *Tx) DropConsent(ctx context.Context, studentID int64) error {
	return tx.exec(ctx, `UPDATE students SET consented_at = 0, consent_admission_id = 0, public_name = FALSE WHERE id = $1`, studentID)
}

// ForgetSignIns makes a child one who has never signed in.
func (tx *Tx) ForgetSignIns(ctx context.Context, childID int64) error {
	return tx.execEach(ctx, []any{childID},
		`UPDATE students SET signed_in_at = 0 WHERE child_id IN `+sameChild,
		`UPDATE former_sign_ins SET used = FALSE WHERE child_id IN `+sameChild)
}

// DropAdmission signs an admission's phone out, and deletes its request and its links.
// The request gets a restore note of its own, since a backup may have it still waiting.
func (tx *Tx) DropAdmission(ctx context.Context, admission model.Admission) error {
	requests, err := all(ctx, tx.Queries, singleColumn[int64], `SELECT id FROM join_requests WHERE admission_id = $1`, admission.ID)
	if err != nil {
		return err
	}
	for _, id := range requests {
		if err := tx.WithdrawJoinRequest(ctx, id); err != nil {
			return err
		}
	}
	return tx.runNoted(ctx, AdmissionUndone, admission.ID)
}
