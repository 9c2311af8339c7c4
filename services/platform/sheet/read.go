// Package sheet reads and writes spreadsheets. Start with Open, then Sheet.FindHeader and Sheet.Records.
// docs/campaigns/spreadsheets.md lists the formats and limits.
package sheet

import (
	"context"
	"io"

	"daka/services/platform/problem"
	"daka/services/platform/sheet/internal/grid"
)

// The limits of a file that callers need to know.
const (
	MaxBytes   = 50 << 20
	MaxColumns = grid.MaxColumns
)

// Book is a file's sheets. Hidden holds those that the workbook hides, with their rows.
type Book struct{ Sheets, Hidden []Sheet }

// Sheet is one grid of text. A text file is one sheet without a name.
type Sheet struct {
	Name string
	Rows []Row // without blank rows

	decoding grid.Decoding
}

// Row is one line of a sheet.
type Row struct {
	Number int // as a spreadsheet program shows it
	Cells  []string
}

// Load reads a file of at most MaxBytes.
func Load(file io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(file, MaxBytes+1))
	if err != nil {
		return nil, err
	}
	if len(data) > MaxBytes {
		return nil, problem.New(problem.TooLarge, "file_too_large", "Max", MaxBytes>>20)
	}
	return data, nil
}

// Open parses a file, and stops when the context ends. Text is read in the encoding that its
// byte-order mark names, or else the named one, or else the one that the file declares, or else UTF-8.
func Open(ctx context.Context, data []byte, encoding string) (Book, error) {
	gathered := grid.New(ctx)
	readAnyFormat(gathered, data, encoding)
	sheets, err := gathered.Sheets()
	if err != nil {
		return Book{}, err
	}
	var book Book
	for _, found := range sheets {
		sheet := Sheet{Name: found.Name, Rows: make([]Row, len(found.Rows)), decoding: gathered.Decoding}
		for i, row := range found.Rows {
			sheet.Rows[i] = Row(row)
		}
		if found.Hidden {
			book.Hidden = append(book.Hidden, sheet)
		} else {
			book.Sheets = append(book.Sheets, sheet)
		}
	}
	return book, nil
}
