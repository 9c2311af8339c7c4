// Package biff reads the cells of an .xls workbook, as Excel 5 to 2003 and WPS save it.
package biff

import (
	"cmp"
	"errors"

	"daka/services/platform/sheet/internal/foreign"
	"daka/services/platform/sheet/internal/grid"
)

type workbook struct {
	records
	isUnicode     bool // since Excel 97
	encoding      string
	encodingNamed bool // by the user, who then knows better than the file
	// neverCalculated says that a program wrote the formulas, and left it to a spreadsheet to work them out.
	neverCalculated bool
	fonts           []grid.Script
	sheets          []listedSheet

	// These are kept from one text to the next.
	units            []uint16
	encoded, decoded []byte
}

type listedSheet struct {
	name   string
	offset uint32
	hidden bool
}

// Read adds a workbook's sheets. The encoding matters only to files from before Excel 97.
func Read(book *grid.Book, data []byte, encoding string) {
	const unicodeVersion, workbookKind = 0x0600, 0x0005
	stream, err := recordsIn(data)
	if book.Fail(err); err != nil {
		return
	}
	w := workbook{records: records{book: book, rest: stream}, encoding: encoding, encodingNamed: encoding != ""}
	if !w.begin() {
		return
	}
	w.isUnicode = w.uint16() == unicodeVersion
	w.neverCalculated = w.isUnicode
	if w.uint16() != workbookKind {
		book.StartSheet(grid.UnnamedSheet, false)
		w.readSheet()
		return
	}
	for w.next() && w.id != endRecord {
		w.readSetting()
	}
	w.readSheets(stream)
}

func (w *workbook) begin() bool {
	if w.next() && w.id != beginRecord {
		w.book.Fail(grid.Damaged(errors.New("a sheet lacks its first record")))
	}
	return w.book.Err() == nil
}

// readSetting reads a record that bears on the whole workbook, and skips any other.
func (w *workbook) readSetting() {
	switch w.id {
	case passwordRecord:
		w.book.Fail(foreign.Locked())
	case codePageRecord:
		if !w.isUnicode && !w.encodingNamed {
			w.useCodePage(w.uint16())
		}
	case dateSystemRecord:
		w.book.From1904 = w.uint16() == 1
	case fontRecord:
		w.readFont()
	case formatRecord:
		w.readFormat()
	case styleRecord:
		w.skip(2) // the font
		w.book.AddStyle(w.uint16())
	case textIndexRecord, calculatorRecord: // which spreadsheets write, and simpler programs don't
		w.neverCalculated = false
	case sheetRecord:
		w.listSheet()
	case sharedTextsRecord:
		w.readSharedTexts()
	}
}

func (w *workbook) readFont() {
	const scriptAt = 8 // it is 0, 1 or 2, in the order of grid's scripts
	script := grid.Baseline
	if len(w.body) > scriptAt && w.body[scriptAt] <= byte(grid.Subscript) {
		script = grid.Script(w.body[scriptAt])
	}
	w.fonts = append(w.fonts, script)
}

func (w *workbook) readFormat() {
	id, length := w.uint16(), int(w.byte())
	if w.isUnicode {
		length |= int(w.byte()) << 8
	}
	w.book.DefineFormat(id, string(w.text(length)))
}

func (w *workbook) listSheet() {
	const worksheetKind, hiddenBits = 0, 0x03
	offset, state, kind := w.uint32(), w.byte(), w.byte()
	if name := w.text(int(w.byte())); kind == worksheetKind {
		w.sheets = append(w.sheets, listedSheet{name: cmp.Or(string(name), grid.UnnamedSheet), offset: offset, hidden: state&hiddenBits != 0})
		w.book.CheckSheetCount(len(w.sheets))
	}
}

// readSharedTexts reads shared texts until the record ends, since some programs count them wrongly.
func (w *workbook) readSharedTexts() {
	const shortestText = 3
	w.skip(8) // the counts
	for (len(w.body) >= shortestText || w.isContinued()) && w.book.Err() == nil {
		if len(w.body) == 0 {
			w.resume()
		} else {
			w.book.Share(w.text(w.uint16()))
		}
	}
}

func (w *workbook) readSheets(stream []byte) {
	unread, sheets := len(stream), w.sheets
	for _, sheet := range sheets {
		w.rest = stream[min(int64(sheet.offset), int64(len(stream))):]
		before := len(w.rest)
		if !w.begin() {
			return
		}
		w.book.StartSheet(sheet.name, sheet.hidden)
		w.readSheet()
		if unread -= before - len(w.rest); unread < 0 {
			w.book.Fail(grid.Damaged(errors.New("sheets overlap")))
		}
	}
}
