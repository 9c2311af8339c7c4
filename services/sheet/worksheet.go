package sheet

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

// worksheet reads one sheet of a workbook.
type worksheet struct {
	*workbook
	Sheet
	row, column int // of the latest cell, counting from 1
	cells       []string
	filled      int // cells of merged ranges
}

func (w *worksheet) read(decoder *xml.Decoder) error {
	err := eachElement(decoder, "worksheet", func(element xml.StartElement) error {
		switch element.Name.Local {
		case "row":
			return w.startRow(attribute(element, "r"))
		case "c":
			return w.readCell(decoder, element)
		case "mergeCell":
			w.endRow()
			return w.fillDown(attribute(element, "ref"))
		default:
			return nil
		}
	})
	w.endRow()
	return err
}

func (w *worksheet) endRow() {
	w.add(w.row, slices.Clone(w.cells))
	w.cells = w.cells[:0]
}

func (w *worksheet) startRow(number string) (err error) {
	if w.endRow(); len(w.Rows) > w.rowsLeft+spareRows {
		return tooManyRows()
	}
	if w.row, w.column = w.row+1, 0; number != "" {
		w.row, err = strconv.Atoi(number)
	}
	return err
}

func (w *worksheet) readCell(decoder *xml.Decoder, cell xml.StartElement) error {
	text, err := textWithin(decoder, "c")
	if w.column++; err == nil && attribute(cell, "r") != "" {
		w.column, err = excelize.ColumnNameToNumber(strings.TrimRight(attribute(cell, "r"), "0123456789"))
	}
	if err != nil || text == "" || w.column > MaxColumns {
		return err
	}
	switch attribute(cell, "t") {
	case "s":
		index, err := strconv.Atoi(text)
		if err != nil || index < 0 || index >= len(w.strings) {
			return fmt.Errorf("row %d names a text that the workbook lacks", w.row)
		}
		text = w.strings[index]
	case "", "n":
		text, err = w.formats.text(text, attribute(cell, "s"))
	}
	w.cells = withCell(w.cells, w.column-1, text)
	return err
}

func withCell(cells []string, index int, text string) []string {
	cells = append(cells, make([]string, max(0, index+1-len(cells)))...)
	cells[index] = text
	return cells
}

// fillDown gives the rows of a merged range the value of its first cell.
func (w *worksheet) fillDown(ref string) error {
	first, last, _ := strings.Cut(ref, ":")
	column, firstRow, firstErr := excelize.CellNameToCoordinates(first)
	_, lastRow, lastErr := excelize.CellNameToCoordinates(cmp.Or(last, first))
	if err := errors.Join(firstErr, lastErr); err != nil {
		return err
	}
	top, found := slices.BinarySearchFunc(w.Rows, firstRow, func(row Row, number int) int { return row.Number - number })
	if !found || column > len(w.Rows[top].Cells) {
		return nil
	}
	for i := top + 1; i < len(w.Rows) && w.Rows[i].Number <= lastRow; i++ {
		if w.filled++; w.filled > maxValues {
			return errors.New("merged ranges overlap")
		}
		w.Rows[i].Cells = withCell(w.Rows[i].Cells, column-1, w.Rows[top].Cells[column-1])
	}
	return nil
}

// eachElement visits start tags up to the end of root. A part that stops before then is an error.
func eachElement(decoder *xml.Decoder, root string, visit func(xml.StartElement) error) error {
	for {
		token, err := decoder.RawToken()
		switch element := token.(type) {
		case xml.StartElement:
			err = visit(element)
		case xml.EndElement:
			if element.Name.Local == root {
				return nil
			}
		}
		if err != nil {
			return err
		}
	}
}

// textWithin reads to the end of a cell or a shared string. It leaves out formulas, and the
// pronunciations that may stand above Chinese text.
func textWithin(decoder *xml.Decoder, name string) (string, error) {
	var text strings.Builder
	inText, inPronunciation := false, false
	for {
		token, err := decoder.RawToken()
		switch element := token.(type) {
		case xml.StartElement:
			inText = element.Name.Local == "t" || element.Name.Local == "v"
			inPronunciation = inPronunciation || element.Name.Local == "rPh"
		case xml.CharData:
			if inText && !inPronunciation {
				text.Write(element)
			}
		case xml.EndElement:
			if inText = false; element.Name.Local == name {
				return strings.ReplaceAll(text.String(), "_x000D_", ""), nil // Excel's carriage return
			}
		}
		if err != nil {
			return "", err
		}
	}
}

func attribute(element xml.StartElement, name string) string {
	for _, attr := range element.Attr {
		if attr.Name.Local == name {
			return attr.Value
		}
	}
	return ""
}
