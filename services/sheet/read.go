// Package sheet reads and writes spreadsheets: xlsx, CSV and tab-separated text.
package sheet

import (
	"bytes"
	"context"
	"io"

	"daka/services/problem"
)

// The limits of a file.
const (
	MaxBytes         = 50 << 20
	maxRows          = 1_000_000
	MaxColumns       = 256
	maxValues        = 10 * maxRows
	maxUnzippedBytes = 512 << 20
	// Titles, headers and footers don't count against maxRows.
	spareRows = 100
)

// Sheet is one grid of text. A text file is one sheet without a name.
type Sheet struct {
	Name string
	Rows []Row // those that aren't blank
}

// Row is one line of a sheet.
type Row struct {
	Number int // as a spreadsheet program shows it
	Cells  []string
}

// Load reads a file of at most MaxBytes.
func Load(file io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(file, MaxBytes+1))
	if err == nil && len(data) > MaxBytes {
		return nil, problem.New(problem.TooLarge, "file_too_large", "Max", MaxBytes>>20)
	}
	return data, err
}

// Book is a file's sheets. Hidden holds those that the workbook hides, with their rows.
type Book struct{ Sheets, Hidden []Sheet }

// Open parses a file. Text is read in the named encoding, or UTF-8, unless it has a byte-order mark.
func Open(ctx context.Context, data []byte, encoding string) (Book, error) {
	switch {
	case ctx.Err() != nil:
		return Book{}, ctx.Err()
	case bytes.HasPrefix(data, []byte("PK\x03\x04")):
		return readWorkbook(data)
	case bytes.HasPrefix(data, []byte("\xD0\xCF\x11\xE0")):
		return Book{}, problem.New(problem.Invalid, "legacy_xls")
	default:
		sheets, err := readText(data, encoding)
		return Book{Sheets: sheets}, err
	}
}

func tooManyRows() error { return problem.New(problem.TooLarge, "too_many_rows", "Max", maxRows) }

func (s *Sheet) add(number int, cells []string) {
	for len(cells) > 0 && isBlank(cells[len(cells)-1]) {
		cells = cells[:len(cells)-1]
	}
	if len(cells) > 0 {
		s.Rows = append(s.Rows, Row{number, cells})
	}
}
