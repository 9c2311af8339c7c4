package views

import (
	"strconv"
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

// CopyNotes lists what another kind, and moving to the next school year, change in a copied campaign. Each note names at most
// mostNamed schools or classes.
func (l *Locale) CopyNotes(plan rollover.Plan, mostNamed int) (notes []string) {
	if !plan.KeepsKind {
		notes = append(notes, l.T("copy.other_kind", "Kind", l.T("campaign_kind."+string(plan.Campaign.Kind))))
	}
	if plan.Questions > 0 {
		notes = append(notes, l.T("deal.copied", "Count", plan.Questions))
	}
	for _, top := range plan.Tops {
		losing, keeping := top.Split()
		if len(losing) > 0 {
			notes = append(notes, l.topGradeNote("next_year.leaving", top.Grade, losing, mostNamed))
		}
		if len(keeping) > 0 {
			notes = append(notes, l.topGradeNote("next_year.kept", top.Grade, keeping, mostNamed))
		}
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
	if len(plan.Ungraded) > mostNamed {
		ungraded = append(ungraded, "…")
	}
	separator := l.T("format.list_separator")
	if len(moves) > 0 {
		notes = append(notes, l.T("copy.moves", "Examples", strings.Join(moves, separator)))
	}
	if len(ungraded) > 0 {
		notes = append(notes, l.T("next_year.ungraded", "Count", len(plan.Ungraded), "Examples", strings.Join(ungraded, separator)))
	}
	return notes
}

func (l *Locale) topGradeNote(key string, grade int, schools []rollover.TopOfSchool, mostNamed int) string {
	var names []string
	children := 0
	for _, school := range schools {
		children += school.Children
		if len(names) < mostNamed {
			names = append(names, l.T("next_year.school", "School", school.School, "Count", school.Children))
		}
	}
	named := strings.Join(names, l.T("format.list_separator"))
	if len(schools) > mostNamed {
		named = l.T("next_year.more_schools", "Schools", named, "Count", len(schools)-mostNamed)
	}
	return l.T(key, "Grade", l.T("grade_name."+strconv.Itoa(grade)), "Count", children, "Schools", named)
}
