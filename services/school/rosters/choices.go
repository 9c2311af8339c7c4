package rosters

import (
	"maps"
	"slices"
	"strconv"

	"github.com/xuri/excelize/v2"

	"daka/services/platform/input"
	"daka/services/platform/problem"
)

// Ref identifies the row in ReadOptions, by the cell that holds the student's name: 名单!C12, or C12 in a text file.
func (r Row) Ref() string {
	cell, _ := excelize.CoordinatesToCellName(r.column+1, r.Line)
	return within(r.Sheet, cell)
}

// LineRef identifies a whole row in ReadOptions: 名单!12.
func LineRef(sheetName string, line int) string { return within(sheetName, strconv.Itoa(line)) }

func within(sheetName, place string) string {
	if sheetName == "" {
		return place
	}
	return sheetName + "!" + place
}

// Subject is what a reference in ReadOptions stands for in the file. It is zero for a sheet, and for a row without a name.
type Subject struct {
	Text  string
	Block bool // Text is a heading, and the reference stands for the students under it
}

// choices holds the references to sheets and rows in ReadOptions. Each has a subject once the file turns out to have it.
type choices map[string]*Subject

func choicesOf(refs []string) choices {
	chosen := choices{}
	for _, ref := range refs {
		if ref != "" {
			chosen[ref] = nil
		}
	}
	return chosen
}

// has reports whether the user chose any of refs, and marks those as found.
func (c choices) has(subject Subject, refs ...string) (found bool) {
	for _, ref := range refs {
		earlier, chosen := c[ref]
		if chosen && (earlier == nil || !earlier.Block) {
			c[ref] = new(subject)
		}
		found = found || chosen
	}
	return found
}

// hasRow reports whether the user chose a row, by Ref or LineRef. In a file of one sheet, the sheet's name may be left out.
func (c choices) hasRow(row Row, lone bool) bool { return c.hasAt(row, Subject{Text: row.Name}, lone) }

// hasAt is hasRow for a row that stands for another subject than its student.
func (c choices) hasAt(row Row, subject Subject, lone bool) bool {
	if len(c) == 0 {
		return false
	}
	if c.has(subject, row.Ref(), LineRef(row.Sheet, row.Line)) {
		return true
	}
	row.Sheet = ""
	return lone && c.has(subject, row.Ref(), strconv.Itoa(row.Line))
}

func (c choices) unfound() (problems problem.List) {
	for _, ref := range slices.Sorted(maps.Keys(c)) {
		if c[ref] == nil {
			problems.Add(problem.New(problem.Invalid, "roster_no_such_row", "Value", input.Excerpt(ref)))
		}
	}
	return problems
}
