package sheet_test

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"daka/services/platform/problem"
	"daka/services/platform/sheet"
	"daka/services/testkit/testenv"
)

// outcomeOf writes a file's sheets as "[name]" and its rows as "7: a|b", or else its refusal.
func outcomeOf(t *testing.T, data []byte, encoding string) string {
	t.Helper()
	book, err := sheet.Open(t.Context(), data, encoding)
	if problems := problem.All(err); len(problems) > 0 {
		return problems.Error()
	}
	testenv.Must(t, err)
	var lines []string
	for i, s := range slices.Concat(book.Sheets, book.Hidden) {
		if lines = append(lines, "["+s.Name+"]"); i >= len(book.Sheets) {
			lines[len(lines)-1] += " hidden"
		}
		for _, row := range s.Rows {
			lines = append(lines, fmt.Sprintf("%d: %s", row.Number, strings.Join(row.Cells, "|")))
		}
	}
	return strings.Join(lines, "\n")
}

// fileCase is a file and the lines of its outcome.
type fileCase struct {
	name string
	data []byte
	want string
}

func checkFiles(t *testing.T, cases []fileCase) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			if got := outcomeOf(t, c.data, ""); got != c.want {
				t.Errorf("got\n%.2000s\nwant\n%.2000s", got, c.want)
			}
		})
	}
}

func sampleFile(name string) []byte {
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		panic(err)
	}
	return data
}

// zipParts are the files of a zip archive, by name.
type zipParts map[string]string

// with returns a copy with other parts. An empty one is taken out.
func (p zipParts) with(name, content string) zipParts {
	changed := maps.Clone(p)
	if changed[name] = content; content == "" {
		delete(changed, name)
	}
	return changed
}

func (p zipParts) zipped() []byte { return p.zippedBy(zip.Store) }

func (p zipParts) zippedBy(method uint16) []byte {
	var data bytes.Buffer // which never fails
	archive := zip.NewWriter(&data)
	for _, name := range slices.Sorted(maps.Keys(p)) {
		file, _ := archive.CreateHeader(&zip.FileHeader{Name: name, Method: method})
		_, _ = io.WriteString(file, p[name])
	}
	_ = archive.Close()
	return data.Bytes()
}

const (
	workbookPart  = "xl/workbook.xml"
	relationsPart = "xl/_rels/workbook.xml.rels"
	sheetPart     = "xl/sheet.xml"
	stylesPart    = "xl/styles.xml"
	sharedPart    = "xl/shared.xml"
)

// relationsXML takes a kind and a target for each relation. Its id is its kind.
func relationsXML(kindsAndTargets ...string) string {
	xml := "<Relationships>"
	for pair := range slices.Chunk(kindsAndTargets, 2) {
		xml += fmt.Sprintf(`<Relationship Id="%s" Type="http://example.com/relationships/%[1]s" Target="%s"/>`, pair[0], pair[1])
	}
	return xml + "</Relationships>"
}

// xlsxOf is a workbook with one sheet, named S. Its styles 1 to 4 are 000, m.d, Chinese 年月日 and h:mm.
func xlsxOf(rows string) zipParts {
	return zipParts{
		"_rels/.rels": relationsXML("officeDocument", workbookPart),
		workbookPart:  `<workbook><sheets><sheet name="S" r:id="worksheet"/></sheets></workbook>`,
		relationsPart: relationsXML("worksheet", "sheet.xml", "styles", "styles.xml", "sharedStrings", "shared.xml"),
		sheetPart:     "<worksheet><sheetData>" + rows + "</sheetData></worksheet>",
		stylesPart: `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="000"/><numFmt numFmtId="165" formatCode="m.d"/></numFmts>
			<cellStyleXfs><xf numFmtId="9"/></cellStyleXfs>
			<cellXfs><xf/><xf numFmtId="164"/><xf numFmtId="165"/><xf numFmtId="31"/><xf numFmtId="20"/></cellXfs></styleSheet>`,
		sharedPart: `<sst><si><t>林小满</t><rPh><t>lín</t></rPh></si></sst>`,
	}
}

// biffRecord lays out fields in order. An int takes two bytes, and a string is its bytes.
func biffRecord(id int, fields ...any) []byte {
	var body []byte
	for _, field := range fields {
		switch value := field.(type) {
		case int:
			field = uint16(value)
		case string:
			field = []byte(value)
		}
		body, _ = binary.Append(body, binary.LittleEndian, field)
	}
	return slices.Concat([]byte{byte(id), byte(id >> 8), byte(len(body)), byte(len(body) >> 8)}, body)
}

const excel95, excel97 = 0x0500, 0x0600

var biffEnd = biffRecord(0x000A)

// biffOf is a workbook's bare records, which list the one sheet, named S, a number of times.
func biffOf(version, listings int, settings []byte, cells ...[]byte) []byte {
	name := map[int]string{excel95: "\x01S", excel97: "\x01\x00S"}[version]
	globals := func(offset int) []byte {
		listed := bytes.Repeat(biffRecord(0x0085, uint32(offset), 0, name), listings)
		return slices.Concat(biffRecord(0x0809, version, 0x0005), settings, listed, biffEnd)
	}
	return slices.Concat(globals(len(globals(0))), biffRecord(0x0809, version, 0x0010), slices.Concat(cells...), biffEnd)
}
