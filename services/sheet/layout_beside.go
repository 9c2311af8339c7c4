package sheet

import (
	"cmp"
	"regexp"
	"slices"
)

// continued matches how the titles of a second list may differ from the first's.
var continued = regexp.MustCompile(`(\d+|续表?|cont(d|inued)?|[男女]生?)$`)

func withoutContinuation(title string) string { return continued.ReplaceAllString(title, "") }

// sideBySide splits a header row where its titles begin again. It returns nothing unless each part is a list like the first.
func sideBySide(row Row, layout Layout) []Header {
	titles := make([]string, len(row.Cells))
	for i, cell := range row.Cells {
		titles[i] = withoutContinuation(readingsOf(cell)[0])
	}
	starts := []int{0}
	for i, title := range titles {
		if title != "" && slices.Contains(titles[starts[len(starts)-1]:i], title) {
			starts = append(starts, i)
		}
	}
	if len(starts) == 1 {
		return nil
	}
	headers := make([]Header, len(starts))
	for i, from := range starts {
		to := append(starts, len(titles))[i+1]
		own := make([]string, len(titles))
		for at := from; at < to; at++ {
			own[at] = titles[at]
			if isNamed(row.Cells[at], layout.Columns) {
				own[at] = row.Cells[at]
			}
		}
		header, twice := headerIn(Row{row.Number, own}, layout.Columns)
		header.from, header.to = from, to%len(titles)
		if _, found := header.Columns[layout.Lead]; !found || twice != "" || i > 0 && !header.continues(headers[0], titles, layout) {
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

// continues reports whether a list repeats the first one's titles. It takes over the columns that stand before both, such as the class.
func (h Header) continues(first Header, titles []string, layout Layout) bool {
	firsts, own := titles[:first.to], titles[h.from:cmp.Or(h.to, len(titles))]
	repeatedFrom := slices.Index(firsts, own[0])
	if repeatedFrom < 0 || titles[h.Columns[layout.Lead]] != titles[first.Columns[layout.Lead]] ||
		!within(own, firsts) && !within(firsts[repeatedFrom:], own) {
		return false
	}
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
