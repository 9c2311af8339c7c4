package sheet

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"daka/services/platform/input"
	"daka/services/platform/problem"
)

const (
	headerSearchRows = 30
	longestHeader    = 300 // bytes
)

// Column describes one thing to look for in a sheet.
type Column struct {
	Key string
	// Names are its possible headers, the best match first, in lower case and without spaces or punctuation.
	Names    []string
	Required bool
	// Telling marks the columns that make a row count as data. A row with a value in none of them is skipped.
	Telling bool
	// Aside marks a column that only helps to classify rows, so a sheet may have it twice.
	Aside bool
}

// Header says where a sheet's columns are.
type Header struct {
	Row     int            // the number of the header's row, or 0 if the data start at once
	Columns map[string]int // by key, counting from 0
	width   int
	// from and to bound the list's own columns, if others stand beside it. A to of 0 is the end of the row.
	from, to int
}

var (
	bracketed = regexp.MustCompile(`\([^)]*\)|\[[^\]]*\]|【[^】]*】|<[^>]*>`)
	numbering = regexp.MustCompile(`^\d+[.、)]`)
)

// FindHeader looks in a sheet's first rows for the one that names the most columns.
func (s Sheet) FindHeader(columns []Column) (Header, *problem.Problem) {
	var best Header
	var twice string
	var title Row
	for _, row := range s.Rows[:min(len(s.Rows), headerSearchRows)] {
		if header, repeated := headerIn(row, columns); len(header.Columns) > len(best.Columns) {
			best, twice, title = header, repeated, row
		}
	}
	if fault := s.Undecodable(title); fault != nil {
		return best, fault
	}
	for _, column := range columns {
		switch _, found := best.Columns[column.Key]; {
		case found || !column.Required:
		case len(best.Columns) == 0:
			return best, s.MissingHeader(column.Key)
		default:
			return best, problem.New(problem.Invalid, "column_missing", "Column", column.Key).At(s.Name, best.Row)
		}
	}
	if twice != "" {
		return best, problem.New(problem.Invalid, "column_twice", "Column", twice).At(s.Name, best.Row)
	}
	return best, nil
}

// headerIn reads a row as a header. Twice is the key of a column that two cells name equally well, if there is one.
func headerIn(row Row, columns []Column) (header Header, twice string) {
	header = Header{Row: row.Number, Columns: map[string]int{}, width: len(row.Cells)}
	readings := make([][]string, len(row.Cells))
	for i, cell := range row.Cells {
		readings[i] = readingsOf(cell)
	}
	for _, column := range columns {
		var best []int
		tied := false
		for index := range row.Cells {
			fit := column.fit(readings[index])
			switch order := slices.Compare(fit, best); {
			case fit == nil:
			case best == nil || order < 0:
				header.Columns[column.Key], best, tied = index, fit, false
			case order == 0:
				tied = true
			}
		}
		if tied && !column.Aside {
			twice = column.Key
		}
	}
	return header, twice
}

// HeaderAt returns a header in a row, whose columns the caller fills in.
func HeaderAt(row Row) Header {
	return Header{Row: row.Number, Columns: map[string]int{}, width: len(row.Cells)}
}

// Find returns the index of the cell that names a column best, or -1, and whether another cell names it equally well.
func (r Row) Find(column Column) (index int, twice bool) {
	header, repeated := headerIn(r, []Column{column})
	if index, found := header.Columns[column.Key]; found {
		return index, repeated != ""
	}
	return -1, false
}

// ColumnName returns the letters by which a spreadsheet program calls a column, counted from 0.
func ColumnName(index int) string { return strings.TrimSuffix(cellName(index, 1), "1") }

// Heads reports whether a header cell names the column.
func (c Column) Heads(cell string) bool { return c.fit(readingsOf(cell)) != nil }

// fit scores how well a header cell's readings name the column. It returns nil for no match, and a lower score for a better one.
func (c Column) fit(readings []string) []int {
	for rank, name := range c.Names {
		if index := slices.Index(readings, name); index >= 0 {
			return []int{rank, index}
		}
	}
	return nil
}

// readingsOf returns what a header cell may mean, the most literal first: the whole text, the text without remarks in brackets, and
// each half of a bilingual header such as "姓名 Name".
func readingsOf(cell string) []string {
	cell = withoutLongNote(cell)
	if input.IsPlain(cell) && (len(cell) == utf8.RuneCountInString(cell) || len(cell) == len("名")*utf8.RuneCountInString(cell)) {
		return []string{strings.ToLower(cell), strings.ToLower(cell)} // one word of one script
	}
	text := numbering.ReplaceAllString(strings.ToLower(input.Narrow(cell)), "")
	bare := letters(bracketed.ReplaceAllString(text, ""), unicode.Letter, unicode.Digit)
	readings := []string{letters(text, unicode.Letter, unicode.Digit), bare}
	if chinese, latin := letters(bare, unicode.Han), letters(bare, unicode.Latin); chinese != "" && latin != "" {
		readings = append(readings, chinese, latin)
	}
	return readings
}

// withoutLongNote cuts the instructions from a header that is too long to examine whole, as in "学号（请按……填写）".
func withoutLongNote(cell string) string {
	if len(cell) <= longestHeader {
		return cell
	}
	return cell[:max(0, strings.IndexAny(cell[:longestHeader], "(（[【\n"))]
}

func letters(text string, kept ...*unicode.RangeTable) string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, kept...) {
			return r
		}
		return -1
	}, text)
}
