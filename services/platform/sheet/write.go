package sheet

import (
	"bufio"
	"encoding/csv"
	"errors"
	"fmt"
	"io"

	"github.com/xuri/excelize/v2"
)

// Writer writes one table. Strings stay text, whatever they look like.
type Writer interface {
	// Row adds a row of strings and numbers. Close reports any failure.
	Row(cells ...any)
	Close() error
	// Discard frees what a writer holds if it won't be closed.
	Discard()
}

type csvWriter struct {
	csv   *csv.Writer
	texts []string
}

// NewCSV returns a writer of UTF-8 with the byte-order mark that Excel needs.
// It writes nothing to out before its buffer fills or it is closed.
func NewCSV(out io.Writer) Writer {
	buffered := bufio.NewWriterSize(out, 64<<10)
	_, _ = buffered.WriteString("\uFEFF") // an empty buffer takes it
	return &csvWriter{csv: csv.NewWriter(buffered)}
}

func (w *csvWriter) Row(cells ...any) {
	w.texts = w.texts[:0]
	for _, cell := range cells {
		if text, ok := cell.(string); ok {
			w.texts = append(w.texts, escapeFormula(text))
		} else {
			w.texts = append(w.texts, fmt.Sprint(cell))
		}
	}
	_ = w.csv.Write(w.texts) // the writer keeps its error for Close
}

func (w *csvWriter) Close() error {
	w.csv.Flush()
	return w.csv.Error()
}

func (*csvWriter) Discard() {}

type xlsxWriter struct {
	out    io.Writer
	book   *excelize.File
	stream *excelize.StreamWriter
	rows   int
	err    error // the first failure, which Close reports
}

// NewXLSX returns a writer of a workbook. Its first textColumns are formatted as text,
// so that Excel leaves alone what is typed into them later.
func NewXLSX(out io.Writer, textColumns int) Writer {
	w := &xlsxWriter{out: out, book: excelize.NewFile()}
	w.err = w.start(textColumns)
	return w
}

func (w *xlsxWriter) start(textColumns int) error {
	const textFormat, styledColumns, columnWidth = 49, 8, 18
	stream, err := w.book.NewStreamWriter("Sheet1")
	if err != nil {
		return err
	}
	w.stream = stream
	if err := stream.SetColWidth(1, styledColumns, columnWidth); err != nil {
		return err
	}
	if textColumns <= 0 {
		return nil
	}
	style, err := w.book.NewStyle(&excelize.Style{NumFmt: textFormat})
	if err != nil {
		return err
	}
	return stream.SetColStyle(1, textColumns, style)
}

func (w *xlsxWriter) Row(cells ...any) {
	w.rows++
	if w.err == nil {
		w.err = w.stream.SetRow(fmt.Sprint("A", w.rows), cells)
	}
}

func (w *xlsxWriter) Close() error {
	if w.err == nil {
		w.err = w.stream.Flush()
	}
	if w.err == nil {
		w.err = w.book.Write(w.out)
	}
	return errors.Join(w.err, w.book.Close())
}

func (w *xlsxWriter) Discard() { _ = w.book.Close() }
