package sheet

import (
	"slices"
	"strings"

	"daka/services/platform/input"
)

// sieve cheaply rules out most rows as headers, before the costly checks.
type sieve struct {
	Layout
	lead      Column
	fragments []string // every header of the lead column holds one
}

func (l Layout) sieve() sieve {
	lead := l.Columns[slices.IndexFunc(l.Columns, func(c Column) bool { return c.Key == l.Lead })]
	fragments := slices.DeleteFunc(slices.Clone(lead.Names), func(name string) bool {
		return slices.ContainsFunc(lead.Names, func(other string) bool { return other != name && strings.Contains(name, other) })
	})
	return sieve{Layout: l, lead: lead, fragments: fragments}
}

// mayLead reports whether a cell could be the header of the lead column.
func (s sieve) mayLead(cell string) bool {
	if cell = withoutLongNote(cell); len(cell) < len("名") {
		return false
	}
	text := strings.ToLower(strings.ReplaceAll(input.Narrow(cell), " ", ""))
	if !slices.ContainsFunc(s.fragments, func(fragment string) bool { return strings.Contains(text, fragment) }) {
		return false
	}
	readings := readingsOf(cell)
	return s.lead.fit(append(readings, withoutContinuation(readings[0]))) != nil
}

// onlyValues reports whether a row looks like a header only because of a word such as 学生, which the header above didn't use.
func (s sieve) onlyValues(row Row, above Band) bool {
	return !slices.ContainsFunc(row.Cells, func(cell string) bool {
		return s.mayLead(cell) && (!slices.Contains(s.Values, readingsOf(cell)[1]) || slices.Contains(above.Title.Cells, cell))
	})
}
