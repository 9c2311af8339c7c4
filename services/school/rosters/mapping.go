package rosters

import (
	"cmp"
	"slices"

	"daka/services/domain/normalize"
	"daka/services/domain/skipped"
	"daka/services/platform/input"
	"daka/services/platform/problem"
	"daka/services/platform/sheet"
)

const (
	sampleRows    = 8
	lastHeaderRow = 1000
)

// Sample is the beginning of a file's first list, from which the user can map its columns.
type Sample struct {
	Rows   []sheet.Row
	Header sheet.Header // as far as it was recognised
}

// Width returns how many columns the sample has.
func (s Sample) Width() int {
	width := 0
	for _, row := range s.Rows {
		width = max(width, len(row.Cells))
	}
	return width
}

func sampleOf(sheets []sheet.Sheet) Sample {
	if len(sheets) == 0 {
		return Sample{}
	}
	list := sheets[max(0, slices.IndexFunc(sheets, func(s sheet.Sheet) bool { return !skipped.IsNotes(s) }))]
	header, _ := list.FindHeader(Columns())
	return Sample{Rows: slices.Clone(list.Rows[:min(len(list.Rows), sampleRows)]), Header: header}
}

// NeedsMapping reports whether some sheet's header couldn't be recognised.
func (p *Plan) NeedsMapping() bool {
	return slices.ContainsFunc(p.Problems, func(fault *problem.Problem) bool {
		return fault.Key == "column_missing" || fault.Key == "column_twice"
	})
}

// ColumnField returns the name of the form field that maps a column.
func ColumnField(key string) string { return "column_" + key }

// ParseOptions reads the fields encoding, school and class and, if "mapped" is set, header_row
// and each ColumnField. The options hold the first three even if there is an error.
func ParseOptions(form map[string]string) (ReadOptions, error) {
	var check input.Checker
	options := ReadOptions{
		Encoding: form["encoding"],
		School:   check.Optional(schoolKey, form[schoolKey], normalize.MaxSchool),
		Class:    check.Optional(classKey, form[classKey], normalize.MaxClass),
	}
	if form["mapped"] == "" {
		return options, check.Problems.Err()
	}
	header := sheet.Header{Row: check.Number("header_row", cmp.Or(form["header_row"], "0"), 0, lastHeaderRow), Columns: map[string]int{}}
	taken := map[int]bool{}
	for _, column := range Columns() {
		switch field := ColumnField(column.Key); {
		case form[field] != "":
			index := check.Number(field, form[field], 0, sheet.MaxColumns-1)
			if taken[index] {
				check.Fail(field, "roster_column_taken")
			}
			header.Columns[column.Key] = index
			taken[index] = true
		case column.Required:
			check.Fail(field, "required")
		}
	}
	if err := check.Problems.Err(); err != nil {
		return options, err
	}
	options.Header = header
	return options, nil
}
