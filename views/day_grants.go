package views

import (
	"daka/services/domain/model"
	"daka/services/platform/civil"
	"daka/services/school/daygrants"
)

// countedNote is a text about some students, which is left out if there are none.
type countedNote struct {
	key   string
	count int
}

func (l *Locale) countedNotes(all ...countedNote) (notes []string) {
	for _, note := range all {
		if note.count > 0 {
			notes = append(notes, l.T(note.key, "Count", note.count))
		}
	}
	return notes
}

// DayGrantNotes says whom a grant leaves out, and what else its preview or its command should tell.
func (l *Locale) DayGrantNotes(campaign *model.Campaign, plan daygrants.Plan) []string {
	notes := l.countedNotes(
		countedNote{key: "day_grants.made_up", count: plan.MadeUp},
		countedNote{key: "day_grants.checked_in", count: plan.CheckedIn},
		countedNote{key: "day_grants.already", count: plan.AlreadyGranted},
		countedNote{key: "day_grants.voided", count: plan.Voided},
		countedNote{key: "day_grants.disqualified", count: plan.Disqualified},
		countedNote{key: "day_grants.not_enrolled", count: plan.NotYetEnrolled})
	if plan.Receivers == 0 {
		return notes
	}
	if plan.Grant.ID != 0 {
		notes = append(notes, l.T("day_grants.repeat"))
	}
	if !plan.DayEnded {
		notes = append(notes, l.T("day_grants.still_open"))
	}
	if campaign.Excuses(plan.Grant.Day) {
		notes = append(notes, l.T("day_grants.excused"))
	}
	if campaign.Publishing != model.PublishLive {
		notes = append(notes, l.T("review.held_back"))
	}
	return notes
}

// ReversalNotes says who keeps the day when a grant is reversed.
func (l *Locale) ReversalNotes(reversal daygrants.Reversal) []string {
	return l.countedNotes(
		countedNote{key: "day_grants.keep_own", count: reversal.CheckedIn}, countedNote{key: "day_grants.keep_other", count: reversal.Covered})
}

// GrantedDay tells a family that a day was granted, and why.
func (l *Locale) GrantedDay(day civil.Day, reason string) string {
	return l.T("day_grants.to_family", "Date", l.ShortDate(day), "Reason", reason)
}
