package sheet

import (
	"iter"
	"regexp"
	"slices"
	"strings"

	"daka/services/platform/input"
	"daka/services/platform/problem"
	"daka/services/platform/sheet/internal/grid"
)

// remark matches how totals, signatures and notes begin.
var remark = regexp.MustCompile(`(?i)^(#($|\D)|[合总小共] ?计|共 ?\d|总?人数|备注|[注附] ?[:\d]|说明|[填制]表|填报|审核|负责人|` +
	`联系(人|电话)|班主任|(打印|导出)?(日期|时间):|第 ?\d+ ?页|(grand |sub)?totals?\s*($|[:\d(])|(notes?|source|count|date):|` +
	`(prepared|generated|exported|printed|checked) (by|on|at|from|\d)|page \d|end of |\(?\d+ (rows|students|records))`)

// Record is one row of data.
type Record struct {
	sheet    string
	header   *Header
	decoding grid.Decoding
	Row
}

// Records yields the rows of data below a header. It skips footers, repeats of the header,
// and lines that a form has numbered but nobody filled in.
func (s Sheet) Records(header Header, columns []Column) iter.Seq[Record] {
	var titles Record
	return func(yield func(Record) bool) {
		for _, row := range s.Rows {
			record := s.RecordOf(&header, row)
			if row.Number == header.Row {
				titles = record
			}
			if row.Number > header.Row && record.isData(columns, titles) && !yield(record) {
				return
			}
		}
	}
}

func (r Record) isData(columns []Column, titles Record) bool {
	told, repeats := false, titles.header != nil
	for _, column := range columns {
		told = told || column.Telling && !isBlank(r.raw(column.Key))
		repeats = repeats && r.raw(column.Key) == titles.raw(column.Key)
	}
	if !told || repeats {
		return false
	}
	first := slices.IndexFunc(r.Cells, func(cell string) bool { return !isBlank(cell) })
	if !IsRemark(r.Cells[first]) {
		return true
	}
	// A row that has every required value is data, even if a column of remarks comes first.
	return !slices.ContainsFunc(columns, func(column Column) bool {
		index, has := r.header.Columns[column.Key]
		return has && (index == first || column.Required && isBlank(r.raw(column.Key)))
	})
}

// IsRemark reports whether a cell begins as totals, signatures and notes do.
func IsRemark(cell string) bool {
	text := input.Narrow(cell)
	return remark.MatchString(text) && !formulaError.MatchString(text)
}

func (r Record) raw(key string) string {
	if index, ok := r.header.Columns[key]; ok && index < len(r.Cells) {
		return r.Cells[index]
	}
	return ""
}

// Has reports whether the sheet has a column.
func (r Record) Has(key string) bool {
	_, ok := r.header.Columns[key]
	return ok
}

// Text returns a column's tidied value, or "".
func (r Record) Text(key string) string { return cellText(r.raw(key)) }

// Lines is like Text, but keeps the cell's line breaks.
func (r Record) Lines(key string) string {
	lines := strings.Split(r.raw(key), "\n")
	for i, line := range lines {
		lines[i] = cellText(line)
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

// Fault returns a problem placed in this row. Its message may name the column's Cell and Value.
func (r Record) Fault(key, column string, args ...any) *problem.Problem {
	args = append(args, "Column", column, "Cell", r.Cell(column), "Value", input.Excerpt(r.raw(column)))
	return problem.New(problem.Invalid, key, args...).At(r.sheet, r.Number)
}
