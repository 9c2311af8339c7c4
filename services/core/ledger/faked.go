package ledger

import (
	"slices"

	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/civil"
)

// DayVoided is the outcome of a check-in on a day that was voided for faking.
const DayVoided Outcome = "day_voided"

// Faked reports whether a student's day was voided for faking, and staff haven't put it back since. Only staff may check such a day in.
func Faked(entries []model.Entry, day civil.Day) (faked bool) {
	for _, entry := range entries {
		switch {
		case entry.Day != day:
		case entry.Kind == scoring.Void && (entry.Source == model.FromRuling || entry.Source == model.FromFakeVoid):
			faked = faked || slices.ContainsFunc(entries, func(voided model.Entry) bool {
				return voided.Day == day && voided.Seq == entry.Voids && voided.Kind == scoring.Attempt
			})
		case faked && entry.Kind == scoring.Attempt:
			faked = !entry.Source.UndoesVoid() && entry.VoidedIn(model.VoidEntries(entries))
		}
	}
	return faked
}

// UnlessFaked returns an Admit function that refuses a day which was voided for faking, and leaves any other to admit.
func UnlessFaked(admit func([]model.Entry) Outcome) func([]model.Entry) Outcome {
	return func(day []model.Entry) Outcome {
		outcome := admit(day)
		if outcome == Accepted && len(day) > 0 && Faked(day, day[0].Day) {
			return DayVoided
		}
		return outcome
	}
}
