// Package xml2003 reads SpreadsheetML, the single XML file that Excel 2003 and many school systems save.
package xml2003

import (
	"bytes"
	"cmp"

	"daka/services/platform/sheet/internal/grid"
	"daka/services/platform/sheet/internal/numfmt"
	"daka/services/platform/sheet/internal/xmlscan"
)

type reader struct {
	book    *grid.Book
	styles  map[string]numfmt.Format
	columns [grid.MaxColumns]numfmt.Format // for the cells that have no style of their own
	text    []byte
	kind    []byte
}

// Read adds a workbook's sheets.
func Read(book *grid.Book, text []byte) {
	r := reader{book: book, styles: map[string]numfmt.Format{}}
	book.ReadXML(bytes.NewReader(text), func(xml *xmlscan.Scanner) {
		for element := range xml.Children() {
			switch {
			case element.Is("Styles"):
				for style := range element.Children() {
					r.readStyle(style)
				}
			case element.Is("Worksheet"):
				r.readSheet(element)
			}
		}
	})
}

func (r *reader) readStyle(style *xmlscan.Scanner) {
	id, format := string(style.Attr("ID")), r.styles[string(style.Attr("Parent"))]
	for element := range style.Children() {
		if element.Is("NumberFormat") {
			format = r.book.Format(string(element.Attr("Format")))
		}
	}
	if id != "" && r.book.ReserveEntry(len(id)) {
		r.styles[id] = format
	}
}

func (r *reader) readSheet(sheet *xmlscan.Scanner) {
	r.book.StartSheet(cmp.Or(string(sheet.Attr("Name")), grid.UnnamedSheet), false)
	clear(r.columns[:])
	row := 0
	for element := range sheet.Children() {
		switch {
		case element.Is("Table"):
			row = r.readTable(element, row)
		case element.Is("WorksheetOptions"):
			for option := range element.Children() {
				if option.Is("Visible") && bytes.Contains(option.AppendText(nil), []byte("Hidden")) {
					r.book.HideSheet()
				}
			}
		}
	}
}

// readTable reads the rows below one, and returns the last.
func (r *reader) readTable(table *xmlscan.Scanner, row int) int {
	column := 0
	for element := range table.Children() {
		switch {
		case element.Is("Column"):
			first, last := placeOf(element, column, "Span")
			for column = first; column <= min(last, grid.MaxColumns); column++ {
				r.columns[column-1] = r.styles[string(element.Attr("StyleID"))]
			}
			column = last
		case element.Is("Row"):
			var first int
			first, row = placeOf(element, row, "Span")
			r.readRow(element, first)
		}
	}
	return row
}

func (r *reader) readRow(row *xmlscan.Scanner, number int) {
	rowFormat, rowHasStyle := r.styles[string(row.Attr("StyleID"))]
	last := 0
	for cell := range row.Children() {
		if !cell.Is("Cell") {
			continue
		}
		var first int
		first, last = placeOf(cell, last, "MergeAcross")
		at := grid.Cell{Row: number, Column: first - 1, Format: rowFormat}
		if format, ok := r.styles[string(cell.Attr("StyleID"))]; ok {
			at.Format = format
		} else if !rowHasStyle && at.Column < grid.MaxColumns {
			at.Format = r.columns[at.Column]
		}
		r.book.Merge(at, number+countIn(cell, "MergeDown"))
		r.readCell(cell, at)
	}
}

func (r *reader) readCell(cell *xmlscan.Scanner, at grid.Cell) {
	hasFormula := len(cell.Attr("Formula")) > 0
	r.kind, r.text = r.kind[:0], r.text[:0]
	for element := range cell.Children() {
		if element.Is("Data") { // and not a comment, which has data of its own
			r.kind = append(r.kind[:0], element.Attr("Type")...)
			r.text = appendRichText(r.text[:0], element)
		}
	}
	switch trimmed := bytes.TrimSpace(r.text); {
	case cell.Err() != nil:
	case hasFormula && len(trimmed) == 0 && string(r.kind) != "String":
		r.book.Put(at, grid.Uncalculated)
	case len(trimmed) == 0:
	case string(r.kind) == "Number":
		r.book.PutNumeral(at, trimmed)
	case string(r.kind) == "DateTime":
		r.book.PutInstant(at, trimmed)
	case string(r.kind) == "Boolean":
		r.book.PutBool(at, string(trimmed) == "1")
	default:
		r.book.PutText(at, r.text)
	}
}

func appendRichText(dst []byte, xml *xmlscan.Scanner) []byte {
	return xml.AppendMarked(dst, func(dst []byte) []byte {
		switch {
		case xml.Is("Sup"):
			return grid.Superscript.Shift(xml.AppendText(dst), len(dst))
		case xml.Is("Sub"):
			return grid.Subscript.Shift(xml.AppendText(dst), len(dst))
		default:
			return dst
		}
	})
}

// placeOf returns the rows or columns that an element takes, counting from 1. Without an index, it follows the one before.
func placeOf(element *xmlscan.Scanner, before int, spanAttr string) (first, last int) {
	first = cmp.Or(countIn(element, "Index"), before+1)
	return first, first + countIn(element, spanAttr)
}

func countIn(element *xmlscan.Scanner, attr string) int {
	return max(0, xmlscan.Count(element.Attr(attr)))
}
