package xlsx

import (
	"bytes"
	"errors"

	"daka/services/platform/sheet/internal/grid"
	"daka/services/platform/sheet/internal/xmlscan"
)

// worksheet reads one sheet's part.
type worksheet struct {
	book            *grid.Book
	neverCalculated bool
	at              grid.Cell // rows and cells that don't state their place follow this one
	content         content
}

// content is what a cell's element holds.
type content struct {
	kind                            []byte
	value, inline                   []byte
	hasValue, hasInline, hasFormula bool
}

func (w *worksheet) read(xml *xmlscan.Scanner) {
	for list := range xml.Children() {
		switch {
		case list.Is("sheetData"):
			for row := range list.Children() {
				if row.Is("row") {
					w.readRow(row)
				}
			}
		case list.Is("mergeCells"):
			for merged := range list.Children() {
				first, last, _ := bytes.Cut(merged.Attr("ref"), []byte(":"))
				if len(last) > 0 {
					w.book.Merge(w.cellNamed(first), w.cellNamed(last).Row)
				}
			}
		}
	}
}

func (w *worksheet) readRow(row *xmlscan.Scanner) {
	w.at = grid.Cell{Row: w.at.Row + 1}
	if number := xmlscan.Count(row.Attr("r")); number != 0 {
		w.at.Row = number
	}
	for cell := range row.Children() {
		if !cell.Is("c") {
			continue
		}
		if name := cell.Attr("r"); len(name) > 0 {
			w.at = w.cellNamed(name)
		}
		w.at.Format = w.book.Style(xmlscan.Count(cell.Attr("s")))
		w.content.read(cell)
		if cell.Err() == nil {
			w.put(&w.content)
		}
		w.at.Column++
	}
}

// cellNamed reads a name such as B7. One without a row is in the current row.
func (w *worksheet) cellNamed(name []byte) grid.Cell {
	const mostLetters, lowerCase = 3, 'a' - 'A'
	column, letters := 0, 0
	for ; letters < min(len(name), mostLetters) && name[letters]|lowerCase >= 'a' && name[letters]|lowerCase <= 'z'; letters++ {
		column = column*26 + int(name[letters]|lowerCase-'a') + 1
	}
	cell := grid.Cell{Row: xmlscan.Count(name[letters:]), Column: column - 1}
	if cell.Row < 0 {
		w.book.Fail(grid.Damaged(errors.New("a cell's name is malformed")))
	}
	if cell.Row == 0 {
		cell.Row = w.at.Row
	}
	return cell
}

func (c *content) read(cell *xmlscan.Scanner) {
	*c = content{kind: append(c.kind[:0], cell.Attr("t")...), value: c.value[:0], inline: c.inline[:0]}
	for element := range cell.Children() {
		switch {
		case element.Is("v"):
			c.value, c.hasValue = appendText(c.value[:0], element), true
		case element.Is("is"):
			c.inline, c.hasInline = appendRichText(c.inline[:0], element), true
		case element.Is("f"):
			c.hasFormula = true
		}
	}
}

func (w *worksheet) put(c *content) {
	trimmed := bytes.TrimSpace(c.value)
	switch {
	case c.hasInline && (len(c.inline) > 0 || len(trimmed) == 0):
		w.book.PutText(w.at, c.inline)
	case c.hasFormula && w.lacksResult(c):
		w.book.Put(w.at, grid.Uncalculated)
	case len(trimmed) == 0:
	case string(c.kind) == "s":
		w.book.PutShared(w.at, xmlscan.Count(trimmed))
	case string(c.kind) == "n" || len(c.kind) == 0:
		w.book.PutNumeral(w.at, trimmed)
	case string(c.kind) == "b":
		w.book.PutBool(w.at, isTrue(trimmed))
	case string(c.kind) == "d":
		w.book.PutInstant(w.at, trimmed)
	case string(c.kind) == "e":
		w.book.Put(w.at, w.book.Keep(trimmed))
	default:
		w.book.PutText(w.at, c.value)
	}
}

// lacksResult tells a formula that nobody has worked out from one whose result is an empty text.
// Some programs write a 0 in place of the result.
func (w *worksheet) lacksResult(c *content) bool {
	if len(c.value) == 0 {
		return !c.hasValue || string(c.kind) != "str"
	}
	return w.neverCalculated && string(c.value) == "0" && string(c.kind) != "s"
}
