package ledger

import (
	"context"
	"fmt"
	"slices"

	"daka/services/domain/model"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

// RequireAdmitted refuses a phone whose admission was undone while its request was under way. The caller holds the student's lock, or
// the child's.
func RequireAdmitted(ctx context.Context, tx *store.Tx, phone model.Phone) error {
	if phone.AdmissionID == 0 {
		return nil
	}
	standing, err := tx.StandingAdmissions(ctx, phone.AdmissionID)
	if err != nil {
		return fmt.Errorf("checking the admission: %w", err)
	}
	if len(standing) == 0 {
		return problem.New(problem.SignedOut, "signed_out")
	}
	return nil
}

// undoneAdmissions returns a test for a draft whose admission has been undone: a check-in that was under way, or a copy that would put
// one back. A regrade passes, since it only replaces an entry that still counts.
func undoneAdmissions(ctx context.Context, tx *store.Tx, drafts []Draft) (func(Draft) bool, error) {
	admitted := func(d Draft) bool { return d.AdmissionID != 0 && d.Source != model.FromRegrade }
	var ids []int64
	for _, draft := range drafts {
		if admitted(draft) {
			ids = append(ids, draft.AdmissionID)
		}
	}
	standing, err := tx.StandingAdmissions(ctx, ids...)
	if err != nil {
		return nil, fmt.Errorf("checking the admissions: %w", err)
	}
	slices.Sort(standing)
	return func(d Draft) bool {
		_, stands := slices.BinarySearch(standing, d.AdmissionID)
		return admitted(d) && !stands
	}, nil
}
