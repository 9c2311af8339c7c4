// Package delimited reads text whose cells are separated by commas, tabs, semicolons or bars.
package delimited

import (
	"bytes"
	"encoding/csv"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"daka/services/problem"
	"daka/services/sheet/internal/grid"
)

// Read adds the text as one sheet without a name.
func Read(book *grid.Book, text []byte) {
	if !bytes.Contains(text, []byte("\n")) {
		text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n")) // Excel for Mac's line ends
	}
	if bytes.Count(text, []byte("\n")) > 2*grid.MaxRows {
		book.Fail(grid.TooManyRows())
	}
	book.StartSheet("", false)
	separator := separatorOf(text)
	reader := newReader(upToWideRow(text, separator), separator)
	var scratch []byte
	for book.Err() == nil {
		cells, err := reader.Read()
		if malformed, ok := errors.AsType[*csv.ParseError](err); ok {
			book.Fail(problem.New(problem.Invalid, "bad_quotes").At("", malformed.StartLine))
		}
		if err != nil {
			return
		}
		line, _ := reader.FieldPos(0)
		if len(cells) > grid.MaxColumns {
			book.Fail(problem.New(problem.TooLarge, "too_many_columns", "Max", grid.MaxColumns).At("", line))
		}
		for column, cell := range cells {
			scratch = append(scratch[:0], cell...)
			book.PutText(grid.Cell{Row: line, Column: column}, scratch)
		}
	}
}

func newReader(text []byte, separator rune) *csv.Reader {
	reader := csv.NewReader(bytes.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace, reader.ReuseRecord = separator, -1, separator != '\t', true
	return reader
}

// upToWideRow ends the text in the first row that has too many cells, with enough of it left to be refused.
// encoding/csv takes a hundred bytes for each separator of a row before it returns the row.
func upToWideRow(text []byte, separator rune) []byte {
	mark := utf8.AppendRune(nil, separator)
	quoted, separators := false, 0
	for i, c := range text {
		switch {
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '\n':
			separators = 0
		case c == mark[0] && bytes.HasPrefix(text[i:], mark):
			if separators++; separators == grid.MaxColumns {
				return text[:i+len(mark)]
			}
		}
	}
	return text
}

// separatorOf picks the separator that splits the most of the first rows.
func separatorOf(text []byte) rune {
	const sampleBytes = 64 << 10
	best, bestScore := ',', 0
	for _, separator := range "\t,;|，；" {
		if score := splitScore(newReader(text[:min(len(text), sampleBytes)], separator)); score > bestScore {
			best, bestScore = separator, score
		}
	}
	return best
}

func splitScore(reader *csv.Reader) (score int) {
	const sampleRows = 50
	for rows := 0; rows < sampleRows; {
		cells, err := reader.Read()
		if err != nil {
			break
		}
		width := filledWidth(cells)
		if width > 0 {
			rows++
		}
		if width > 1 {
			score += grid.MaxColumns + width
		}
	}
	return score
}

func filledWidth(cells []string) int {
	for i, cell := range slices.Backward(cells) {
		if strings.TrimSpace(cell) != "" {
			return i + 1
		}
	}
	return 0
}
