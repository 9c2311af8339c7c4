package campaigns

import (
	"slices"
	"strconv"
	"strings"

	"daka/services/platform/input"
)

// spareRows is how many empty rows a list offers at first, and how many more each time that staff ask.
const spareRows = 3

// List describes a setting of several rows. A page sends a field for each cell. Commands, previews and the audit log put the whole
// list in the setting's own field, in a notation. Edit conflicts compare that too, so that two people's rows are never mixed.
type List struct {
	Columns []Column

	name   string
	parse  func(check *input.Checker, notation string) [][]string
	format func(cells []string) string // writes one row's notation
}

// Column is one column of a List. Its label is the message field.NAME.
type Column struct {
	Name  string
	Input string // a type of <input>, or GradeInput
}

// GradeInput is the Input of a column that offers the grades.
const GradeInput = "grade"

// Row is one row of a List. Its Fields and Cells are in the order of the columns.
type Row struct {
	Fields, Cells []string
	RemoveField   string // the tick box that removes the row
	removed       bool
}

// Empty reports whether nothing is typed in the row.
func (r Row) Empty() bool { return input.Tidy(strings.Join(r.Cells, "")) == "" }

func (r Row) unused() bool { return r.removed || r.Empty() }

// Fill sets the row's fields in a form.
func (r Row) Fill(form Form) {
	for i, field := range r.Fields {
		form[field] = r.Cells[i]
	}
	form[r.RemoveField] = ""
	if r.removed {
		form[r.RemoveField] = "on"
	}
}

// Rows returns the rows that a page shows for a form: those that were posted, or else those of the notation and some spare ones.
func (l *List) Rows(form Form) []Row {
	if rows, current := l.currentRows(form); current {
		return rows
	}
	var rows []Row
	for i, cells := range l.parse(&input.Checker{}, form[l.name]) {
		row := l.emptyRow(i)
		row.Cells = cells
		rows = append(rows, row)
	}
	return l.withSpareRows(rows)
}

// read returns the rows to store. Problems with a row of the notation belong to the setting's own field.
func (l *List) read(r *formReader) []Row {
	if rows, current := l.currentRows(r.form); current {
		return slices.DeleteFunc(rows, Row.unused)
	}
	var rows []Row
	for _, cells := range l.parse(&r.Checker, r.form[l.name]) {
		rows = append(rows, Row{Fields: slices.Repeat([]string{l.name}, len(cells)), Cells: cells})
	}
	return rows
}

// currentRows returns the posted rows. It reports false if there are none, or if an edit conflict has brought a newer notation.
func (l *List) currentRows(form Form) ([]Row, bool) {
	rows := l.postedRows(form)
	notation, hasNotation := form[l.name]
	return rows, len(rows) > 0 && (!hasNotation || notation == l.notation(rows))
}

func (l *List) postedRows(form Form) (rows []Row) {
	for {
		row := l.emptyRow(len(rows))
		if _, sent := form[row.Fields[0]]; !sent {
			return rows
		}
		for i, field := range row.Fields {
			row.Cells[i] = form[field]
		}
		row.removed = form[row.RemoveField] != ""
		rows = append(rows, row)
	}
}

func (l *List) emptyRow(index int) Row {
	suffix := "_" + strconv.Itoa(index+1)
	row := Row{Cells: make([]string, len(l.Columns)), RemoveField: l.name + "_remove" + suffix}
	for _, column := range l.Columns {
		row.Fields = append(row.Fields, column.Name+suffix)
	}
	return row
}

func (l *List) withSpareRows(rows []Row) []Row {
	for range spareRows {
		rows = append(rows, l.emptyRow(len(rows)))
	}
	return rows
}

func (l *List) notation(rows []Row) string {
	var texts []string
	for _, row := range rows {
		if !row.unused() {
			texts = append(texts, l.format(row.Cells))
		}
	}
	return strings.Join(texts, ", ")
}

// span writes a range, or only its start if it ends there or has no end.
func span(from, dash, to string) string {
	if to == "" || to == from {
		return from
	}
	return from + dash + to
}
