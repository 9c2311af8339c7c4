// Package xlsx reads a workbook's parts in one pass each.
// To give merged cells, formulas and damage, excelize would hold a whole sheet in memory.
package xlsx

import (
	"bytes"
	"cmp"
	"errors"
	"path"

	"daka/services/platform/sheet/internal/foreign"
	"daka/services/platform/sheet/internal/grid"
	"daka/services/platform/sheet/internal/xmlscan"
)

// Signature begins a zip file.
const Signature = "PK\x03\x04"

type workbook struct {
	*archive
	sheets []listedSheet
	// neverCalculated says that a program wrote the formulas, and left it to a spreadsheet to work them out.
	neverCalculated bool
}

type listedSheet struct {
	name, relationID string
	hidden           bool
	part             string // empty for a chart or a macro
}

// Read adds a workbook's sheets.
func Read(book *grid.Book, data []byte) {
	archive, err := openArchive(book, data)
	if err != nil {
		book.Fail(err)
		return
	}
	w, main, isWorkbook := workbook{archive: archive}, archive.mainPart(), false
	if w.parts[main] != nil && path.Ext(main) != ".bin" {
		w.plan(main)
		w.read(main, func(xml *xmlscan.Scanner) {
			if isWorkbook = xml.Is("workbook"); isWorkbook {
				w.readContents(xml)
			}
		})
	}
	if !isWorkbook {
		book.Fail(foreign.Container(data, w.names))
		return
	}
	w.readParts(w.relationsOf(main))
}

func (w *workbook) readContents(xml *xmlscan.Scanner) {
	for element := range xml.Children() {
		switch {
		case element.Is("workbookPr"):
			w.book.From1904 = w.book.From1904 || isTrue(element.Attr("date1904"))
		case element.Is("calcPr"):
			w.neverCalculated = isTrue(element.Attr("fullCalcOnLoad"))
		case element.Is("sheets"):
			for sheet := range element.Children() {
				w.list(sheet)
			}
		}
	}
}

func (w *workbook) list(sheet *xmlscan.Scanner) {
	if w.book.CheckSheetCount(len(w.sheets) + 1); w.book.Err() == nil {
		w.sheets = append(w.sheets, listedSheet{
			name:       cmp.Or(w.book.Keep(unescape(sheet.Attr("name"))), grid.UnnamedSheet),
			relationID: w.book.Keep(sheet.Attr("id")),
			hidden:     bytes.Contains(bytes.ToLower(sheet.Attr("state")), []byte("hidden")),
		})
	}
}

func (w *workbook) readParts(relations []relation) {
	w.findSheets(relations)
	// Programs that write no shared texts or styles sometimes keep the relations to them.
	if part := targetOf(relations, "styles"); w.parts[part] != nil {
		w.plan(part)
		w.read(part, w.readStyles)
	}
	if part := targetOf(relations, "sharedstrings"); w.parts[part] != nil {
		w.plan(part)
		w.read(part, w.readSharedTexts)
	}
	for _, sheet := range w.sheets {
		if sheet.part != "" {
			w.book.StartSheet(sheet.name, sheet.hidden)
			w.read(sheet.part, (&worksheet{book: w.book, neverCalculated: w.neverCalculated}).read)
		}
	}
}

// findSheets plans all the sheets before any is read, so that too large a workbook is refused at once.
func (w *workbook) findSheets(relations []relation) {
	byID := map[string]relation{}
	for _, r := range relations {
		byID[r.id] = r
	}
	for i, sheet := range w.sheets {
		r, ok := byID[sheet.relationID]
		if !ok && !sheet.hidden { // Excel lists old macro modules as hidden sheets without a part
			w.book.Fail(grid.Damaged(errors.New("a sheet has no part")))
		}
		if r.kind == "worksheet" {
			w.sheets[i].part = r.target
			w.plan(r.target)
		}
	}
}

func (w *workbook) readStyles(xml *xmlscan.Scanner) {
	for list := range xml.Children() {
		switch {
		case list.Is("numFmts"):
			for format := range list.Children() {
				w.book.DefineFormat(xmlscan.Count(format.Attr("numFmtId")), string(unescape(format.Attr("formatCode"))))
			}
		case list.Is("cellXfs"):
			for style := range list.Children() {
				w.book.AddStyle(xmlscan.Count(style.Attr("numFmtId")))
			}
		}
	}
}

func (w *workbook) readSharedTexts(xml *xmlscan.Scanner) {
	var text []byte
	for element := range xml.Children() {
		if element.Is("si") {
			text = appendRichText(text[:0], element)
			w.book.Share(text)
		}
	}
}

func isTrue(text []byte) bool { return string(text) == "1" || bytes.EqualFold(text, []byte("true")) }
