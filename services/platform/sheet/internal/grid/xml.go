package grid

import (
	"bytes"
	"errors"
	"io"

	"daka/services/platform/sheet/internal/xmlscan"
)

// ReadXML gives a document to a function that starts at its root. The scanner stops when the book fails.
func (b *Book) ReadXML(source io.Reader, readRoot func(*xmlscan.Scanner)) {
	source = watchedReader{book: b, source: source}
	xml := &b.scanner
	if xml.Reset(source); xml.Root() {
		readRoot(xml)
	}
	err := xml.Err()
	if err == nil {
		_, err = io.Copy(io.Discard, source) // a zipped part's checksum is compared only at its end
	}
	if errors.Is(err, xmlscan.ErrLongText) {
		b.FailLongCell(0)
	} else if err != nil {
		b.Fail(Damaged(err))
	}
}

type watchedReader struct {
	book   *Book
	source io.Reader
}

func (r watchedReader) Read(into []byte) (int, error) {
	if err := r.book.Err(); err != nil {
		return 0, err
	}
	size, err := r.source.Read(into)
	marks := bytes.Count(into[:size], []byte("<")) + bytes.Count(into[:size], []byte("&"))
	r.book.count(&r.book.used.marks, marks, maxMarks)
	return size, err
}
