package views

import (
	"strings"

	"daka/services/domain/skipped"
	"daka/services/school/rollover"
)

// PassedOver says why a row or a sheet of an imported file was skipped.
func (l *Locale) PassedOver(row skipped.Entry) string {
	reason := l.T("roster_reason." + string(row.Reason))
	if row.Text == "" {
		return reason
	}
	return l.T("staff_file.passed", "Text", row.Text, "Reason", reason)
}

// CopyNotes lists what another kind, and moving to the next school year, change in a copied campaign.
func (l *Locale) CopyNotes(plan rollover.Plan) (notes []string) {
	const mostNamed = 5
	if !plan.KeepsKind {
		notes = append(notes, l.T("copy.other_kind", "Kind", l.T("campaign_kind."+string(plan.Campaign.Kind))))
	}
	for _, leavers := range plan.Leaving {
		notes = append(notes, l.T("copy.leaving", "Grade", leavers.Grade, "Schools", leavers.Schools, "Count", leavers.Children))
	}
	if plan.IdleTeachers > 0 {
		notes = append(notes, l.T("copy.idle_teachers", "Count", plan.IdleTeachers))
	}
	var moves, ungraded []string
	for _, move := range plan.Examples {
		moves = append(moves, move.From+" → "+move.To)
	}
	for _, move := range plan.Ungraded[:min(len(plan.Ungraded), mostNamed)] {
		ungraded = append(ungraded, strings.TrimSpace(move.School+" "+move.From))
	}
	separator := l.T("format.list_separator")
	if len(moves) > 0 {
		notes = append(notes, l.T("copy.moves", "Examples", strings.Join(moves, separator)))
	}
	if len(ungraded) > 0 {
		notes = append(notes, l.T("copy.ungraded", "Count", len(plan.Ungraded), "Examples", strings.Join(ungraded, separator)))
	}
	return notes
}
