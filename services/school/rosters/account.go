package rosters

import (
	"maps"
	"slices"
	"strconv"

	"github.com/xuri/excelize/v2"

	"daka/services/domain/skipped"
	"daka/services/platform/input"
	"daka/services/platform/problem"
)

// SheetCount is what became of one sheet.
type SheetCount struct {
	Name     string
	Rows     int
	Students int
	Reason   skipped.Reason // empty if it was read
}

// ClassCount is one class of a file.
type ClassCount struct {
	School, Class string
	Students      int
	New           bool
}

// Ref names the row in ReadOptions, as a spreadsheet names the cell of its name: 名单!C12, or C12 in a text file.
func (r Row) Ref() string {
	cell, _ := excelize.CoordinatesToCellName(r.column+1, r.Line)
	return within(r.Sheet, cell)
}

// LineRef names a whole row in ReadOptions.
func LineRef(sheetName string, line int) string { return within(sheetName, strconv.Itoa(line)) }

func within(sheetName, place string) string {
	if sheetName == "" {
		return place
	}
	return sheetName + "!" + place
}

// choices holds the sheets and rows that a user named, and whether each was found.
type choices map[string]bool

func choicesOf(refs []string) choices {
	chosen := choices{}
	for _, ref := range refs {
		if ref != "" {
			chosen[ref] = false
		}
	}
	return chosen
}

func (c choices) has(refs ...string) (found bool) {
	for _, ref := range refs {
		if _, chosen := c[ref]; chosen {
			c[ref], found = true, true
		}
	}
	return found
}

// hasRow also knows a row by its number and, in a file of one sheet, without the sheet's name.
func (c choices) hasRow(row Row, lone bool) bool {
	if len(c) == 0 {
		return false
	}
	if c.has(row.Ref(), LineRef(row.Sheet, row.Line)) {
		return true
	}
	row.Sheet = ""
	return lone && c.has(row.Ref(), strconv.Itoa(row.Line))
}

func (c choices) unfound() (problems problem.List) {
	for _, ref := range slices.Sorted(maps.Keys(c)) {
		if !c[ref] {
			problems.Add(problem.New(problem.Invalid, "roster_no_such_row", "Value", input.Excerpt(ref)))
		}
	}
	return problems
}
