package views

import (
	"daka/services/privacy"
	"daka/services/rankings"
	"daka/services/store"
)

// RowNames returns a public row's name and school, with words in the place of what is withheld.
func (l *Locale) RowNames(unit rankings.Unit, row rankings.Row) (name, school string) {
	if unit == rankings.Student && row.Name == "" {
		row.Name = l.T("board.anonymous")
	}
	switch {
	case !row.Withholds(unit):
		return row.Name, row.School
	case unit == rankings.School:
		return l.T("board.small_school"), ""
	default:
		return row.Name, l.T("board.small_school")
	}
}

// UnnamedNotes tells staff who have imported a roster what the public boards withhold.
func (l *Locale) UnnamedNotes(campaign *store.Campaign, extent privacy.Extent) (notes []string) {
	if extent.SmallSchools > 0 {
		notes = append(notes, l.T("roster.small_schools", "Count", extent.SmallSchools, "Number", campaign.MinNamedSchool))
	}
	if extent.LoneClasses > 0 {
		notes = append(notes, l.T("roster.lone_classes", "Count", extent.LoneClasses))
	}
	return notes
}
