package views

import "daka/services/rankings"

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
