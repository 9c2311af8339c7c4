package sheet_test

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"daka/services/platform/sheet"
	"daka/services/testkit/testenv"
)

func TestFilesBeyondTheLimitsAreRefused(t *testing.T) {
	t.Parallel()
	const longCell, tooMuch = "cell_too_large[Max 32767]", "too_much_content"
	repeat := strings.Repeat
	listed := func(times int, rows string) []byte {
		listing := "<workbook><sheets>" + repeat(`<sheet name="S" r:id="worksheet"/>`, times) + "</sheets></workbook>"
		return xlsxOf(rows).with(workbookPart, listing).zipped()
	}
	sharing := func(text, rows string) []byte {
		return xlsxOf(rows).with(sharedPart, "<sst><si><t>"+text+"</t></si></sst>").zipped()
	}
	checkFiles(t, []fileCase{
		{"one cell a row, in column IV", xlsxOf(repeat(`<row><c r="IV"><v>1</v></c></row>`, 50_000)).zipped(), "too_many_cells[Max 12000000]"},
		{"a line of commas", []byte(repeat(",", 1<<20)), "too_many_columns[Max 1024]"},
		{"a row that runs over many lines", []byte(repeat("\"a\n\",", 1100)), "too_many_columns[Max 1024]"},
		{"a workbook's value too far right", xlsxRow(`<c r="AMK1"><v>1</v></c>`), "too_many_columns[Max 1024]"},
		{"a blank too far right", xlsxRow(`<c><v>1</v></c><c r="XFD1" t="str"><v> </v></c>`), "[S]\n1: 1"},
		{"the last column", xlsxRow(`<c r="AMJ1"><v>1</v></c>`), "[S]\n1: " + repeat("|", 1023) + "1"},
		{"a page's value too far right", []byte("<table>" + repeat("<td>a", 1025)), "too_many_columns[Max 1024]"},
		{
			"SpreadsheetML's value too far right",
			[]byte(spreadsheetMLOf("UTF-8", `<Worksheet><Table><Row><Cell ss:Index="1025"><Data>a</Data></Cell></Row></Table></Worksheet>`)),
			"too_many_columns[Max 1024]",
		},
		{"a quotation that swallows the rows", []byte("a\n\"" + repeat("b,c,d,e\n", 1<<20)), "bad_quotes"},
		{"a line of spaces", []byte(repeat(" ", 5<<20) + "a\nb"), longCell},
		{"empty lines", []byte(repeat("\n", 2_000_001)), "too_many_rows[Max 1000000]"},
		{"a long inline text", xlsxRow(`<c t="inlineStr"><is><t>` + repeat("a", 5<<20) + "</t></is></c>"), longCell},
		{"a long shared text", sharing(repeat("a", 1<<20), ""), longCell},
		{"a long cell of text", []byte(repeat("字", 32_768)), longCell},
		{"the longest cell", []byte(repeat("字", 32_767)), "[]\n1: " + repeat("字", 32_767)},
		{"a long cell of a page", []byte("<table><td>" + repeat("a", 3<<20)), longCell},
		{"one long text in many cells", sharing(repeat("a", 30_000), repeat(`<row><c t="s"><v>0</v></c></row>`, 10_000)), tooMuch},
		{"one long text merged over many rows", []byte("<table><td rowspan=9999>" + repeat("a", 30_000) + repeat("<tr><td>1", 9999)), tooMuch},
		{"a sheet listed 5,000 times", listed(5000, repeat("<row/>", 50_000)), "workbook_too_large[Max 1024]"},
		{"an empty sheet listed too often", listed(10_001, ""), "too_many_sheets[Max 10000]"},
		{"an .xls sheet listed 5,000 times", biffOf(excel97, 5000, nil, bytes.Repeat(biffRecord(0x0201), 1000)), "damaged_workbook"},
		{"tables within tables", []byte(repeat("<table><td>", 100)), "damaged_workbook"},
	})
}

// impatient is a context that ends after it has been asked a number of times.
type impatient struct {
	context.Context
	asksLeft int
}

func (c *impatient) Err() error {
	if c.asksLeft--; c.asksLeft < 0 {
		return context.Canceled
	}
	return nil
}

func TestReadingStopsWithItsContext(t *testing.T) {
	t.Parallel()
	const rows = 100_000
	for format, data := range map[string][]byte{
		"xlsx":          xlsxOf(strings.Repeat("<row></row>", rows)).zipped(),
		"xls":           biffOf(excel97, 1, nil, bytes.Repeat(biffRecord(0x0201), rows)),
		"web page":      []byte("<table>" + strings.Repeat("<tr><td>", rows)),
		"SpreadsheetML": []byte(spreadsheetMLOf("UTF-8", strings.Repeat("<Row></Row>", rows))),
		"text":          []byte(strings.Repeat(",\n", rows)),
	} {
		t.Run(format, func(t *testing.T) {
			if _, err := sheet.Open(&impatient{t.Context(), 40}, data, ""); !errors.Is(err, context.Canceled) {
				t.Errorf("got %v", err)
			}
		})
	}
}

// BenchmarkOpenXLSX reads a city's roster, saved as Excel saves it.
func BenchmarkOpenXLSX(b *testing.B) {
	const students, columns, schools = 200_000, 6, 1000
	var rows, texts strings.Builder
	for i := range students {
		fmt.Fprintf(&texts, "<si><t>林%c%c</t></si>", '一'+i%schools, '一'+i/schools)
		fmt.Fprintf(&rows, `<row r="%d" spans="1:6"><c r="A%[1]d" s="1"><v>%d</v></c>`, i+1, i%45)
		for column, text := range [columns - 1]int{i, i / 200, i / 40 % 6, i / 40 % 5, i % 2} {
			fmt.Fprintf(&rows, `<c r="%c%d" t="s"><v>%d</v></c>`, 'B'+column, i+1, text)
		}
		rows.WriteString("</row>")
	}
	data := xlsxOf(rows.String()).with(sharedPart, "<sst>"+texts.String()+"</sst>").zippedBy(zip.Deflate)
	b.ReportAllocs()
	for b.Loop() {
		book, err := sheet.Open(b.Context(), data, "")
		if testenv.Must(b, err); len(book.Sheets[0].Rows) != students {
			b.Fatalf("read %d rows", len(book.Sheets[0].Rows))
		}
	}
}
