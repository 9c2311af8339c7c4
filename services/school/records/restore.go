package records

import (
	"context"
	"fmt"
	"slices"
	"time"

	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/input"
	"daka/services/platform/problem"
)

// Restore puts back the voided check-in whose Line.Name is the form's "entry", with its own score and answers. It may return
// ledger.Refunds.
func (s *Service) Restore(ctx context.Context, c Correction) error {
	return s.correct(ctx, c, func(check *input.Checker) ledgerChange {
		day, seq, isName := parseEntryName(c.Form["entry"])
		if !isName {
			check.Fail("entry", "correction_not_restorable")
		}
		change := ledgerChange{action: actionRestore, detail: entryName(day, seq), restores: seq}
		change.Kind, change.Day, change.Source = scoring.Attempt, day, model.FromRestore
		return change
	})
}

// restorable reports whether staff voided an attempt on the student's record, and haven't put it back since. A ruling's voids are undone
// by reversing it, and a copy of a granted day would outlast the grant.
func restorable(attempt model.Entry, day []model.Entry) (voided bool) {
	if attempt.Kind != scoring.Attempt || attempt.IsGrant() {
		return false
	}
	for _, later := range day[attempt.Seq+1:] {
		switch {
		case later.Kind == scoring.Void && later.Voids == attempt.Seq:
			voided = later.Source == model.FromCorrection || later.Source == model.FromFakeVoid
		case voided && later.Source == model.FromRestore &&
			later.MadeAt == attempt.MadeAt && later.Score == attempt.Score && later.Answers == attempt.Answers:
			return false
		}
	}
	return voided
}

// copyVoided makes the change a copy of the attempt that it restores, since the ledger can't cancel a void. It requests a regrade, as the
// answer key may have been corrected meanwhile.
func (change *ledgerChange) copyVoided(ctx context.Context, tx *campaigns.EditTx, entries []model.Entry, now time.Time) error {
	day := slices.DeleteFunc(slices.Clone(entries), func(entry model.Entry) bool { return entry.Day != change.Day })
	if change.restores >= len(day) || !restorable(day[change.restores], day) {
		return problem.InField("entry", "correction_not_restorable")
	}
	copied := day[change.restores]
	copied.Source, copied.StaffID, copied.Reason, copied.Arrival = change.Source, change.StaffID, change.Reason, 0
	change.Entry = copied
	if copied.Answers == "" {
		return nil
	}
	request := model.RegradeRequest{CampaignID: tx.Campaign.ID, Day: copied.Day, StaffID: copied.StaffID, DueAt: now.UnixMilli()}
	if err := tx.RequestRegrade(ctx, request); err != nil {
		return fmt.Errorf("requesting a regrade: %w", err)
	}
	return nil
}
