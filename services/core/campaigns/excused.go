package campaigns

import (
	"regexp"
	"slices"
	"strings"

	"daka/services/domain/model"
	"daka/services/platform/civil"
	"daka/services/platform/input"
)

var excusedList = &List{
	Columns: []Column{{Name: "excused_from", Input: "date"}, {Name: "excused_to", Input: "date"}},
	name:    "excused",
	parse:   parseExcused,
	format:  func(cells []string) string { return span(cells[0], "~", cells[1]) },
}

var rangeMark = regexp.MustCompile(` ?(?:\.\.|[~〜–—至到]) ?| - `)

// parseExcused splits a text such as 2026-10-01~2026-10-07,2026-12-25 into rows.
func parseExcused(check *input.Checker, text string) (rows [][]string) {
	text = rangeMark.ReplaceAllString(input.Narrow(text), "~")
	for typed := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(" ,;、", r) }) {
		from, to, isRange := strings.Cut(typed, "~")
		if isRange && (from == "" || to == "") {
			check.Fail("excused", "bad_date", "Value", input.Excerpt(typed))
			return nil
		}
		rows = append(rows, []string{from, to})
	}
	return rows
}

// showExcused writes consecutive days as a range.
func showExcused(c *model.Campaign) string {
	var texts []string
	for days := c.Excused; len(days) > 0; {
		length := 1
		for length < len(days) && days[length] == days[length-1]+1 {
			length++
		}
		texts = append(texts, excusedList.format([]string{days[0].String(), days[length-1].String()}))
		days = days[length:]
	}
	return strings.Join(texts, ", ")
}

func readExcused(r *formReader) {
	var days []civil.Day
	for _, row := range excusedList.read(r) {
		days = append(days, r.excusedDays(row)...)
	}
	slices.Sort(days)
	r.after.Excused = slices.Compact(days)
	if len(r.after.Excused) > maxDays {
		r.Fail("excused", "too_many_dates", "Max", maxDays)
	}
}

// excusedDays reads one row. A row without a last day has one day.
func (r *formReader) excusedDays(row Row) (days []civil.Day) {
	if row.Cells[0] == "" {
		r.Fail(row.Fields[0], "required")
		return nil
	}
	first := r.Day(row.Fields[0], row.Cells[0])
	last := first
	if row.Cells[1] != "" {
		last = r.Day(row.Fields[1], row.Cells[1])
	}
	switch {
	case r.failed(row.Fields...):
	case last < first:
		r.Fail(row.Fields[1], "end_before_start")
	case last-first >= maxDays:
		r.Fail(row.Fields[1], "too_many_dates", "Max", maxDays)
	default:
		for day := first; day <= last; day++ {
			if r.newlyOutside(day) {
				r.failOutside(row, day == first)
				return nil
			}
			days = append(days, day)
		}
	}
	return days
}

// newlyOutside reports whether a day is outside the campaign's dates. A day that is stored already may stay, so that the dates can move.
func (r *formReader) newlyOutside(day civil.Day) bool {
	if r.failed("start", "end") || r.after.Last < r.after.First {
		return false
	}
	return !r.after.Includes(day) && !r.before.Excuses(day)
}

func (r *formReader) failOutside(row Row, atStart bool) {
	field := row.Fields[1]
	if atStart {
		field = row.Fields[0]
	}
	r.Fail(field, "excused_outside", "First", r.after.First.String(), "Last", r.after.Last.String())
}
