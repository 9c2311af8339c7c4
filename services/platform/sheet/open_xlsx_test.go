package sheet_test

import (
	"bytes"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func xlsxRow(cells string) []byte { return xlsxOf("<row>" + cells + "</row>").zipped() }

func TestWorkbookCellsReadAsShown(t *testing.T) {
	t.Parallel()
	const raised, lowered = `<rPr><vertAlign val="superscript"/></rPr>`, `<rPr><vertAlign val="subscript"/></rPr>`
	listing := func(before, after string) string {
		return "<workbook>" + before + `<sheets><sheet name="S" r:id="worksheet"/></sheets>` + after + "</workbook>"
	}
	checkFiles(t, []fileCase{
		{
			"numbers", xlsxRow(`<c s="1"><v>8</v></c><c><f>0.58*100</f><v>57.999999999999993</v></c>` +
				`<c><v>202601010001</v></c><c><v>1.10101201501011E+17</v></c><c t="b"><v>1</v></c><c><v>Nan</v></c>`),
			"[S]\n1: 008|58|202601010001|1.10101201501011E+17|TRUE|Nan",
		},
		{
			"dates", xlsxRow(`<c s="2"><v>46083</v></c><c s="3"><v>46083.75</v></c><c s="4"><v>0.75</v></c>` +
				`<c t="d"><v>2026-03-02T18:30:00Z</v></c><c t="d" s="3"><v>2026-03-02</v></c>`),
			"[S]\n1: 2026-03-02 00:00:00|2026-03-02 18:00:00|18:00|2026-03-02 18:30:00|2026-03-02 00:00:00",
		},
		{
			"dates from 1904",
			xlsxOf(`<row><c s="2"><v>44621</v></c></row>`).with(workbookPart, listing(`<workbookPr date1904="true"/>`, "")).zipped(),
			"[S]\n1: 2026-03-02 00:00:00",
		},
		{
			"texts", xlsxRow(`<c t="s"><v>0</v></c><c t="str"><v>a_x000D__x000A_b &amp; _x005F_x0041_</v></c><c t="e"><v>#N/A</v></c>`),
			"[S]\n1: 林小满|a\nb & _x0041_|#N/A",
		},
		{
			"scripts", xlsxRow(`<c t="inlineStr"><is><r><t>H</t></r><r>` + lowered + `<t>2</t></r><r><t>O x</t></r>` +
				`<r>` + raised + `<t>1/2</t></r><r><t> 10</t></r><r>` + raised + `<t>-3</t></r><r>` + raised + `<t>*</t></r></is></c>`),
			"[S]\n1: H₂O x^(1/2) 10⁻³*",
		},
		{
			"formulas", xlsxRow(`<c><f>A2</f></c><c><f>A2</f><v/></c><c t="str"><f>""</f><v/></c><c><f>1-1</f><v>0</v></c>`),
			"[S]\n1: #FORMULA!|#FORMULA!||0",
		},
		{
			"a formula's stand-in zero",
			xlsxOf(`<row><c><f>1+1</f><v>0</v></c><c><v>0</v></c></row>`).
				with(workbookPart, listing("", `<calcPr fullCalcOnLoad="1"/>`)).zipped(),
			"[S]\n1: #FORMULA!|0",
		},
		{"an inline text with a value", sampleFile("inline-with-value.xlsx"), "[名单]\n1: 班级|学号|姓名\n2: 三年级1班|1|林小满\n3: 三年级1班|2|苏念"},
		{"escapes", sampleFile("escapes.xlsx"), "[名单]\n1: 班级|学号|姓名\n2: 三年级1班|1|林小满\n\n3: 三年级1班|2|赵𠮷"},
	})
}

func TestWorkbookCellsFindTheirPlaces(t *testing.T) {
	t.Parallel()
	checkFiles(t, []fileCase{
		{
			"gaps and disorder", xlsxOf(`<row r="5"><c r="c5"><v>3</v></c><c><v>4</v></c></row>` +
				`<row r="2"><c><v>1</v></c></row><row><c r="B3"><v>2</v></c></row><row r="5"><c r="A5"><v>5</v></c></row>`).zipped(),
			"[S]\n2: 1\n3: |2\n5: 5||3|4",
		},
		{
			"merged cells", xlsxOf("").with(sheetPart, `<worksheet><sheetData><row><c><v>1</v></c><c><v>2</v></c></row><row/>
				<row><c><v>3</v></c></row><row><c><v>4</v></c></row></sheetData>
				<mergeCells><mergeCell ref="B1:C3"/><mergeCell ref="A4"/></mergeCells></worksheet>`).zipped(),
			"[S]\n1: 1|2\n3: 3|2\n4: 4",
		},
	})
}

func TestWorkbookPartsAreFoundByTheirRelations(t *testing.T) {
	t.Parallel()
	plain := xlsxOf(`<row><c t="s"><v>0</v></c></row>`)
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(plain[sharedPart])
	checkFiles(t, []fileCase{
		{"another letter case", sampleFile("part-names.xlsx"), "[名单]\n1: 班级|学号|姓名\n2: 三年级1班|1|林小满\n3: 三年级1班|2|苏念"},
		{"other places", zipParts{
			"_RELS/.rels":              relationsXML("officeDocument", "/book/main.xml"),
			"Book/Main.xml":            plain[workbookPart],
			`book\_rels\main.xml.rels`: relationsXML("worksheet", "../first%20sheet.xml", "sharedStrings", "/TEXTS.xml"),
			"first sheet.xml":          strings.NewReplacer("</", "</x:", "<", "<x:").Replace(plain[sheetPart]),
			"texts.xml":                wide,
		}.zipped(), "[S]\n1: 林小满"},
		{
			"a hidden sheet", plain.with(workbookPart, `<workbook><sheets><sheet name="旧" state="veryHidden" r:id="worksheet"/>
				<sheet name="新" r:id="worksheet"/></sheets></workbook>`).zipped(),
			"[新]\n1: 林小满\n[旧] hidden\n1: 林小满",
		},
	})
}

func TestADamagedWorkbookIsNeverReadInPart(t *testing.T) {
	t.Parallel()
	const damaged = "damaged_workbook"
	plain := xlsxOf(`<row><c t="s"><v>0</v></c></row><row><c><v>1234</v></c></row>`)
	whole := plain.zipped()
	checkFiles(t, []fileCase{
		{"a cut file", whole[:len(whole)/2], damaged},
		{"a changed byte", bytes.Replace(whole, []byte("1234"), []byte("1235"), 1), damaged},
		{"a cut sheet", plain.with(sheetPart, strings.TrimSuffix(plain[sheetPart], "</sheetData></worksheet>")).zipped(), damaged},
		{"no sheet", plain.with(sheetPart, "").zipped(), damaged},
		{"no relations", plain.with(relationsPart, "").zipped(), damaged},
		{"no shared texts", plain.with(sharedPart, "").zipped(), damaged},
		{"no main part", plain.with(workbookPart, "").zipped(), damaged},
		{"a bad cell name", xlsxRow(`<c r="7B"><v>1</v></c>`), damaged},
	})
}
