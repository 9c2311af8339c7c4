package sheet_test

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"
)

func encodedAs(e encoding.Encoding, text string) []byte {
	data, _ := e.NewEncoder().Bytes([]byte(text)) // a failure shows in the outcome
	return data
}

func webPageCases() []fileCase {
	const oneName = "<table><tr><td>张三</td></tr></table>"
	return []fileCase{
		{"a roster", sampleFile("web-page.xls"), "[Sheet1]\n1: 班级|学号|姓名\n2: 三(2)班|1|林小满\n3: 三(2)班|2|苏念"},
		{
			"titles", []byte(`<html><title>导出</title><script>x = "<td>"</script><h1>青禾<b>小学</b></h1>
				<table><caption>三年级1班</caption><tr><th>姓名<tr><td>苏念</table>三年级2班<table><tr><td>唐一诺</table><p>制表：王`),
			"[Sheet1]\n1: 青禾小学\n2: 三年级1班\n3: 姓名\n4: 苏念\n5: 三年级2班\n6: 唐一诺\n7: 制表：王",
		},
		{"what isn't shown", []byte("<table><td><ruby>苏<rt>sū</ruby>念<select><option>删除<tr><td>唐一诺"), "[Sheet1]\n1: 苏念\n2: 唐一诺"},
		{"a bare title", []byte("名单" + oneName), "[Sheet1]\n1: 名单\n2: 张三"},
		{
			"spans", []byte(`<TABLE><TR><TD ROWSPAN=2 colspan="2">a<td>b<td rowspan=9>c<tr><td>d<tbody><tr><td>e<td>&nbsp;<td>f</table>`),
			"[Sheet1]\n1: a||b|c\n2: a||d|c\n3: e||f",
		},
		{
			"tables within tables", []byte(`<table><tr><td>1班<table><tr><td>1<td>a<tr><td>2<td>b</table></td>
				<td>2班<table><tr><td>1<td>c</table></td></tr><tr><td>end</td></tr></table>`),
			"[Sheet1]\n1: 1班||2班\n2: 1|a|1|c\n3: 2|b\n4: end",
		},
		{
			"text", []byte("<table><tr><td> Li\n  <i>Na</i> <td>a<br>b<td>10<sup>2</sup> &lt; H<sub>2</sub>O<td>008<td>110101201501011234"),
			"[Sheet1]\n1: Li Na|a\nb|10² < H₂O|008|110101201501011234",
		},
		{
			"number formats", []byte(`<html><head><xml><x:ExcelWorksheet><x:Name>三(2)班</x:Name></x:ExcelWorksheet></xml>
				<style><!-- td.xl24, .xl25 {color:red; mso-number-format:"0\0022班\0022";} .day {mso-number-format:"Short Date"} --></style>
				<table><tr><td style='mso-number-format:"000"'>8<td class="wide xl25">2<td class=day x:num="46083">3月2日<td class=day>2026.3
				<td style="mso-number-format:\@">3.10<td x:num="202601010001">2.03E+11<td style="mso-number-format:0">110101201501011234`),
			"[三(2)班]\n1: 008|2班|2026-03-02 00:00:00|2026.3|3.10|202601010001|110101201501011234",
		},
		{
			"a declared charset",
			encodedAs(simplifiedchinese.GBK, `<meta http-equiv=Content-Type content="text/html; charset=gb2312">`+oneName), "[Sheet1]\n1: 张三",
		},
		{"UTF-8 after a long head", []byte("<html>" + strings.Repeat(" ", 5000) + oneName), "[Sheet1]\n1: 张三"},
		{"UTF-16", encodedAs(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), oneName), "[Sheet1]\n1: 张三"},
		{"no charset", encodedAs(simplifiedchinese.GBK, oneName), "[Sheet1]\n1: \uFFFD\uFFFD\uFFFD\uFFFD"},
		{"no table", []byte("<!DOCTYPE html><p>请先登录"), "page_without_table"},
	}
}

func TestWebPagesReadAsShown(t *testing.T) {
	t.Parallel()
	checkFiles(t, webPageCases())
}

func spreadsheetMLOf(charset, content string) string {
	return `<?xml version="1.0" encoding="` + charset + `"?><?mso-application progid="Excel.Sheet"?>
		<Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet" xmlns:ss="urn:schemas-microsoft-com:office:spreadsheet">` +
		content + `</Workbook>`
}

func spreadsheetMLCases() []fileCase {
	const oneName = `<Worksheet ss:Name="名单"><Table><Row><Cell><Data ss:Type="String">张三</Data></Cell></Row></Table></Worksheet>`
	return []fileCase{
		{"values", []byte(spreadsheetMLOf("UTF-8", `<Styles><Style ss:ID="a"><NumberFormat ss:Format="000"/></Style>
			<Style ss:ID="b" ss:Parent="a"/><Style ss:ID="c"><NumberFormat ss:Format="Short Time"/></Style></Styles>
			<Worksheet ss:Name="S"><Table><Column ss:Index="2" ss:StyleID="a"/><Row>
			<Cell ss:StyleID="b"><Data ss:Type="Number">8</Data></Cell><Cell><Data ss:Type="Number">9</Data></Cell>
			<Cell><Data ss:Type="DateTime">2026-03-02T18:30:00.000</Data></Cell>
			<Cell ss:StyleID="c"><Data ss:Type="DateTime">1899-12-31T18:30:00.000</Data></Cell>
			<Cell><Data ss:Type="Boolean">0</Data><Comment><Data>a note</Data></Comment></Cell><Cell ss:Formula="=R1C1"/>
			<Cell><ss:Data ss:Type="String"><B>10<Sup><I>2</I></Sup></B> & <![CDATA[<3]]></ss:Data></Cell></Row></Table></Worksheet>`)),
			"[S]\n1: 008|009|2026-03-02 18:30:00|18:30|FALSE|#FORMULA!|10² & <3"},
		{"places", []byte(spreadsheetMLOf("utf-16", `<Worksheet ss:Name="旧"><Table><Row ss:Span="1"/>
			<Row><Cell ss:MergeAcross="1" ss:MergeDown="1"><Data>a</Data></Cell><Cell><Data>b</Data></Cell></Row>
			<Row><Cell ss:Index="3"><Data>c</Data></Cell></Row><Row ss:Index="9"><Cell><Data>d</Data></Cell></Row></Table>
			<WorksheetOptions><Visible>SheetHidden</Visible></WorksheetOptions></Worksheet>`+oneName)),
			"[名单]\n1: 张三\n[旧] hidden\n3: a||b\n4: a||c\n9: d"},
		{"a declared encoding", encodedAs(simplifiedchinese.GBK, spreadsheetMLOf("GB2312", oneName)), "[名单]\n1: 张三"},
		{"a cut file", []byte(strings.TrimSuffix(spreadsheetMLOf("UTF-8", oneName), "</Workbook>")), "damaged_workbook"},
	}
}

func TestSpreadsheetMLReadsAsShown(t *testing.T) {
	t.Parallel()
	checkFiles(t, spreadsheetMLCases())
}

func TestANamedEncodingOverridesADeclaredOne(t *testing.T) {
	t.Parallel()
	page := encodedAs(simplifiedchinese.GBK, `<meta charset="utf-8"><table><tr><td>张三`)
	if got := outcomeOf(t, page, "gb18030"); got != "[Sheet1]\n1: 张三" {
		t.Errorf("got %s", got)
	}
}
