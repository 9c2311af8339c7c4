package sheet_test

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"daka/services/platform/problem"
	"daka/services/platform/sheet"
)

// checkAnyFile holds Open to what its callers rely on, whatever the file.
func checkAnyFile(t *testing.T, data []byte) {
	book, err := sheet.Open(t.Context(), data, "")
	if err != nil && problem.All(err) == nil {
		t.Fatalf("the refusal has no message: %v", err)
	}
	for _, s := range slices.Concat(book.Sheets, book.Hidden) {
		before := 0
		for _, row := range s.Rows {
			if row.Number <= before {
				t.Fatalf("row %d follows row %d", row.Number, before)
			}
			if before = row.Number; len(row.Cells) > sheet.MaxColumns || strings.TrimSpace(row.Cells[len(row.Cells)-1]) == "" {
				t.Fatalf("row %d is too wide, or ends in a blank: %q", row.Number, row.Cells)
			}
			if text := s.Name + strings.Join(row.Cells, "|"); !utf8.ValidString(text) || strings.Contains(text, "\x00") {
				t.Fatalf("a database would refuse %q", text)
			}
		}
	}
}

func fuzzFrom(f *testing.F, seeds []fileCase) {
	for _, seed := range seeds {
		f.Add(seed.data)
	}
	f.Fuzz(checkAnyFile)
}

func FuzzText(f *testing.F) { fuzzFrom(f, textCases()) }

func FuzzXLS(f *testing.F) { fuzzFrom(f, xlsCases()) }

func FuzzWebPage(f *testing.F) { fuzzFrom(f, webPageCases()) }

func FuzzSpreadsheetML(f *testing.F) { fuzzFrom(f, spreadsheetMLCases()) }

// FuzzXLSX changes the parts, since a change to their zip file would only spoil its checksums.
func FuzzXLSX(f *testing.F) {
	seed := xlsxOf("")
	f.Add(seed[workbookPart], seed[relationsPart], seed[stylesPart],
		`<sst><si><r><rPr><vertAlign val="superscript"/></rPr><t>2_xD842__xDFB7_</t></r></si></sst>`,
		`<worksheet><sheetData><row r="2"><c r="B2" t="s"><v>0</v></c><c s="2"><f>1</f><v>46083.5</v></c><c t="b"><v>1</v></c></row>
		<row><c t="inlineStr"><is><t>&#23398;</t></is></c><c t="d" s="4"><v>2026-03-02T18:30:00Z</v></c></row></sheetData>
		<mergeCells><mergeCell ref="B2:C3"/></mergeCells></worksheet>`)
	f.Fuzz(func(t *testing.T, workbook, relations, styles, shared, worksheet string) {
		checkAnyFile(t, zipParts{
			workbookPart: workbook, relationsPart: relations, stylesPart: styles, sharedPart: shared, sheetPart: worksheet,
		}.zipped())
	})
}
