package ledger

import (
	"daka/services/domain/model"
	"daka/services/domain/scoring"
)

// The outcomes of Grantable, beside Accepted and Already.
const (
	AlreadyGranted Outcome = "already_granted"
	VoidedByStaff  Outcome = "voided_by_staff"
)

// Grantable is the Admit function of a granted day. It accepts a day that was only made up, since the grant gives that make-up back. It
// refuses a day that staff took away, so that no grant undoes their decision about one child.
func Grantable(day []model.Entry) Outcome {
	outcome, voids := Accepted, model.VoidEntries(day)
	for _, entry := range day {
		switch {
		case entry.Kind == scoring.Void:
			if outcome == Accepted && takesDayAway(entry, day[entry.Voids]) {
				outcome = VoidedByStaff
			}
		case entry.Kind != scoring.Attempt || entry.VoidedIn(voids):
		case entry.IsGrant():
			outcome = AlreadyGranted
		case entry.Origin(day) != model.FromMakeUp:
			return Already
		}
	}
	return outcome
}

// takesDayAway reports whether staff voided an attempt, other than their own correction.
func takesDayAway(void, voided model.Entry) bool {
	return voided.Kind == scoring.Attempt &&
		(void.Source == model.FromRuling || void.Source == model.FromFakeVoid ||
			void.Source == model.FromCorrection && voided.Source != model.FromCorrection)
}
