package sheet

import "context"

// Read returns the sheets that a file shows.
//
// Deprecated: Use Open, which stops with its context and also returns hidden sheets.
func Read(data []byte, encoding string) ([]Sheet, error) {
	book, err := Open(context.Background(), data, encoding)
	return book.Sheets, err
}
