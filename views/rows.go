package views

import (
	"strings"

	"daka/services/boards/rankings"
	"daka/services/domain/model"
	"daka/services/school/rosters"
)

// RowNames returns a public row's name and school, with placeholders for whatever is withheld.
func (l *Locale) RowNames(unit rankings.Unit, row rankings.Row) (name, school string) {
	if unit == rankings.Student && row.Name == "" {
		row.Name = l.T("board.anonymous")
	}
	switch {
	case row.UnnamedClass(unit):
		return l.T("board.unnamed_class"), ""
	case !row.Withholds(unit):
		return row.Name, row.School
	case unit == rankings.School:
		return l.T("board.small_school"), ""
	case unit == rankings.District:
		return l.T("board.small_district"), ""
	default:
		return row.Name, l.T("board.small_school")
	}
}

// UnnamedNotes tells staff who have imported a roster what the public boards withhold.
func (l *Locale) UnnamedNotes(campaign *model.Campaign, unnamed rosters.Unnamed) (notes []string) {
	const mostNamed = 10
	list := func(names []string) string {
		if len(names) > mostNamed {
			names = append(names[:mostNamed:mostNamed], "…")
		}
		return strings.Join(names, l.T("format.list_separator"))
	}
	if count, key := len(unnamed.Small), "roster.small_schools"; count > 0 {
		if len(campaign.Divisions) > 0 {
			key = "roster.small_shares"
		}
		notes = append(notes, l.T(key, "Count", count, "Number", campaign.MinNamedSchool, "Names", list(unnamed.Small)))
	}
	if count := len(unnamed.LoneClass); count > 0 {
		notes = append(notes, l.T("roster.lone_classes", "Count", count, "Names", list(unnamed.LoneClass)))
	}
	if len(unnamed.Classes) > 0 {
		notes = append(notes, l.T("roster.left_out_classes", "Number", campaign.MinNamedSchool, "Names", list(unnamed.Classes)))
	}
	return notes
}
