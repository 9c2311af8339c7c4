package sheet

import (
	"cmp"
	"regexp"
	"slices"
)

// continued matches how the titles of a second list may differ from the first's.
var continued = regexp.MustCompile(`(\d+|续表?|cont(d|inued)?|[男女]生?)$`)

func withoutContinuation(title string) string { return continued.ReplaceAllString(title, "") }

// sideBySide splits a header row into its lists. It returns nothing unless each part is a list like the first.
func sideBySide(row Row, layout Layout) []Header {
	titles := make([]string, len(row.Cells))
	for i, cell := range row.Cells {
		titles[i] = withoutContinuation(readingsOf(cell)[0])
	}
	repeats := func(h, first Header) bool {
		return h.repeats(first, titles, layout) && h.inherit(first, titles, layout)
	}
	if headers := splitAt(repeatedTitles(titles), row, titles, layout, repeats); headers != nil {
		return headers
	}
	meanings := layout.meaningsOf(titles)
	rewords := func(h, first Header) bool {
		return h.rewords(first, meanings, layout) && h.inherit(first, meanings, layout)
	}
	return splitAt(rewordedTitles(meanings, layout.Lead), row, titles, layout, rewords)
}

// repeatedTitles returns the columns where the titles begin again.
func repeatedTitles(titles []string) []int {
	starts := []int{0}
	for i, title := range titles {
		if title != "" && slices.Contains(titles[starts[len(starts)-1]:i], title) {
			starts = append(starts, i)
		}
	}
	return starts
}

// meaningsOf replaces each title that names a column with that column's key.
func (l Layout) meaningsOf(titles []string) []string {
	meanings := slices.Clone(titles)
	for i, title := range titles {
		at := slices.IndexFunc(l.Columns, func(column Column) bool { return slices.Contains(column.Names, title) })
		if at >= 0 && !slices.Contains(l.Distinct, title) {
			meanings[i] = l.Columns[at].Key
		}
	}
	return meanings
}

// rewordedTitles finds where each further list starts, between two lead columns: after a blank column, or else where a meaning
// repeats.
func rewordedTitles(meanings []string, lead string) []int {
	starts, lastLead := []int{0}, slices.Index(meanings, lead)
	for i := lastLead + 1; lastLead >= 0 && i < len(meanings); i++ {
		if meanings[i] != lead {
			continue
		}
		start := i
		for start > lastLead && meanings[start-1] != "" {
			start--
		}
		if start == lastLead {
			earlier := meanings[starts[len(starts)-1] : lastLead+1]
			start += 1 + slices.IndexFunc(meanings[lastLead+1:i+1], func(meaning string) bool { return slices.Contains(earlier, meaning) })
		}
		starts = append(starts, start)
		lastLead = i
	}
	return starts
}

func splitAt(starts []int, row Row, titles []string, layout Layout, continues func(h, first Header) bool) []Header {
	if len(starts) == 1 {
		return nil
	}
	headers := make([]Header, len(starts))
	for i, from := range starts {
		to := len(titles)
		if i+1 < len(starts) {
			to = starts[i+1]
		}
		own := slices.Clone(titles[from:to])
		for at, cell := range row.Cells[from:to] {
			if isNamed(cell, layout.Columns) {
				own[at] = cell
			}
		}
		header, twice := headerIn(Row{Number: row.Number, Cells: own}, layout.Columns)
		header.from, header.to, header.width = from, to%len(titles), len(titles)
		for key := range header.Columns {
			header.Columns[key] += from
		}
		if _, found := header.Columns[layout.Lead]; !found || twice != "" || i > 0 && !continues(header, headers[0]) {
			return nil
		}
		headers[i] = header
	}
	if slices.Contains(layout.Values, titles[headers[0].Columns[layout.Lead]]) && len(headers[0].Columns) == 1 {
		return nil
	}
	return headers
}

func isNamed(cell string, columns []Column) bool {
	readings := readingsOf(cell)
	return slices.ContainsFunc(columns, func(column Column) bool { return column.fit(readings) != nil })
}

func (h Header) own(titles []string) []string { return titles[h.from:cmp.Or(h.to, len(titles))] }

// repeats reports whether a list has the first one's titles, word for word.
func (h Header) repeats(first Header, titles []string, layout Layout) bool {
	firsts, own := first.own(titles), h.own(titles)
	repeatedFrom := slices.Index(firsts, own[0])
	return repeatedFrom >= 0 && titles[h.Columns[layout.Lead]] == titles[first.Columns[layout.Lead]] &&
		(within(own, firsts) || within(firsts[repeatedFrom:], own))
}

// rewords reports whether a list is like the first in other words. A second lead column alone may hold a parent's name,
// so the lists must stand apart or have another column in common.
func (h Header) rewords(first Header, meanings []string, layout Layout) bool {
	firsts, own := first.own(meanings), h.own(meanings)
	shared := func(meaning string) bool { return meaning != layout.Lead && slices.Contains(firsts, meaning) }
	telling := func(column Column) bool {
		return column.Telling && shared(column.Key) && slices.Contains(own, column.Key)
	}
	return meanings[h.from-1] == "" && (len(own) == 1 || slices.ContainsFunc(own, shared)) ||
		shared(own[0]) || slices.ContainsFunc(layout.Columns, telling)
}

// inherit takes over the columns that stand before both lists, such as the class. It reports false if the list lacks a Telling column.
func (h Header) inherit(first Header, titles []string, layout Layout) bool {
	inBoth := func(title string) bool { return title != "" && slices.Contains(h.own(titles), title) }
	repeatedFrom := slices.IndexFunc(first.own(titles), inBoth)
	for _, column := range layout.Columns {
		index, inFirst := first.Columns[column.Key]
		switch _, inOwn := h.Columns[column.Key]; {
		case inOwn || !inFirst:
		case column.Telling:
			return false
		case index < repeatedFrom:
			h.Columns[column.Key] = index
		}
	}
	return true
}

func within(some, all []string) bool {
	return !slices.ContainsFunc(some, func(title string) bool { return title != "" && !slices.Contains(all, title) })
}

// beginsBeside reports whether a row holds both a line of the list above and, outside its columns, the header of another.
// Reading it as either would lose one of the lists.
func beginsBeside(row Row, upper Band, layout Layout) bool {
	header, _ := headerIn(row, layout.Columns)
	lead, found := header.Columns[layout.Lead]
	upperLead := upper.Headers[0].Columns[layout.Lead]
	blankIn := func(r Row, column int) bool { return column >= len(r.Cells) || isBlank(r.Cells[column]) }
	if !found || !blankIn(upper.Title, lead) || blankIn(row, upperLead) || isNamed(row.Cells[upperLead], layout.Columns) ||
		slices.Contains(layout.Values, readingsOf(row.Cells[lead])[1]) {
		return false
	}
	for column, cell := range row.Cells {
		between := min(lead, upperLead) < column && column < max(lead, upperLead)
		if untitled := blankIn(upper.Title, column); untitled && between && isBlank(cell) || !untitled && isNumber(cell) {
			return true
		}
	}
	return false
}
