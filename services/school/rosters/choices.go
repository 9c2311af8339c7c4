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

// choices holds the references to sheets and rows in ReadOptions, and whether the file has each.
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

// has reports whether the user chose any of refs, and marks those as found.
func (c choices) has(refs ...string) (found bool) {
	for _, ref := range refs {
		if _, chosen := c[ref]; chosen {
			c[ref], found = true, true
		}
	}
	return found
}

// hasRow reports whether the user chose a row, by Ref or LineRef. In a file of one sheet, the sheet's name may be left out.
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
