// Package delimited reads text whose cells are separated by commas, tabs, semicolons or bars.
package delimited

import (
	"bytes"
	"encoding/csv"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"daka/services/platform/problem"
	"daka/services/platform/sheet/internal/grid"
)

// maxRowBytes is far more than a row of names and numbers needs.
const maxRowBytes = 4 << 20

var lineFeed = []byte("\n")

// Read adds the text, which it may change, as one sheet without a name.
func Read(book *grid.Book, text []byte) {
	if !bytes.Contains(text, lineFeed) {
		for i, c := range text {
			if c == '\r' { // Excel for Mac's line ends
				text[i] = '\n'
			}
		}
	}
	if bytes.Count(text, lineFeed) > 2*grid.MaxRows {
		book.Fail(grid.TooManyRows())
	}
	book.StartSheet("", false)
	separator := separatorOf(text)
	end, refusal := firstOversizeRow(text, separator)
	readRows(book, newReader(text[:end], separator))
	if refusal != nil {
		book.Fail(refusal.At("", 1+bytes.Count(text[:end], lineFeed)))
	}
}

func readRows(book *grid.Book, reader *csv.Reader) {
	var scratch []byte
	for book.Err() == nil {
		cells, err := reader.Read()
		if malformed, ok := errors.AsType[*csv.ParseError](err); ok {
			book.Fail(badQuotes().At("", malformed.StartLine))
		}
		if err != nil {
			return
		}
		line, _ := reader.FieldPos(0)
		for column, cell := range cells {
			if scratch = append(scratch[:0], cell...); cell != "" {
				book.PutText(grid.Cell{Row: line, Column: column}, scratch)
			}
		}
	}
}

func badQuotes() *problem.Problem { return problem.New(problem.Invalid, "bad_quotes") }

func newReader(text []byte, separator rune) *csv.Reader {
	reader := csv.NewReader(bytes.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace, reader.ReuseRecord = separator, -1, separator != '\t', true
	return reader
}

// firstOversizeRow returns the start of the first row that is too wide or too long, or else the text's end.
// encoding/csv takes a hundred times a row's size before it returns the row.
func firstOversizeRow(text []byte, separator rune) (start int, refusal *problem.Problem) {
	mark := utf8.AppendRune(nil, separator)
	quoted, separators := false, 0
	for i, c := range text {
		switch {
		case i-start > maxRowBytes && bytes.Contains(text[start:i], lineFeed):
			return start, badQuotes() // an unclosed quote has swallowed the rows after it
		case i-start > maxRowBytes:
			return start, grid.LongCell()
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '\n':
			start, separators = i+1, 0
		case c == mark[0] && bytes.HasPrefix(text[i:], mark):
			if separators++; separators == grid.MaxColumns {
				return start, grid.TooManyColumns()
			}
		}
	}
	return len(text), nil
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
