package sheet_test

import (
	"bytes"
	"testing"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/unicode"

	"daka/services/testkit/testenv"
)

func textCases() []fileCase {
	return []fileCase{
		{"commas", []byte("a,\"b,\n\"\"c\",\r\n\r\n,008\r\n"), "[]\n1: a|b,\n\"c\n4: |008"},
		{"tabs, and a Mac's line ends", []byte("a,b\tc\rd\te"), "[]\n1: a,b|c\n2: d|e"},
		{"Chinese semicolons", []byte("名单\n学号；姓名\n1；苏念"), "[]\n1: 名单\n2: 学号|姓名\n3: 1|苏念"},
		{"UTF-16", encodedAs(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), "学号\t姓名"), "[]\n1: 学号|姓名"},
		{"a program's signature", []byte("MZ,XM\n汉,苏念"), "[]\n1: MZ|XM\n2: 汉|苏念"},
		{"tags in cells", []byte("<name>,a\n<table>,<td>"), "[]\n1: <name>|a\n2: <table>|<td>"},
		{"an open quotation", []byte("a,b\n\"c,d\n"), "bad_quotes"},
		{"a NUL", []byte("a,b\x00"), "file_has_nul"},
	}
}

func TestSeparatedTextIsRead(t *testing.T) {
	t.Parallel()
	checkFiles(t, textCases())
}

func TestOtherFormatsAreRefusedByName(t *testing.T) {
	t.Parallel()
	var locked bytes.Buffer
	testenv.Must(t, excelize.NewFile().Write(&locked, excelize.Options{Password: "secret"}))
	utf16 := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	word := bytes.Replace(sampleFile("legacy.xls"),
		encodedAs(utf16, "Workbook"+string(make([]byte, 24))+"\x12"), encodedAs(utf16, "WordDocument"+string(make([]byte, 20))+"\x1a"), 1)
	office := func(main, content string) []byte {
		return zipParts{"_rels/.rels": relationsXML("officeDocument", main), main: content}.zipped()
	}
	checkFiles(t, []fileCase{
		{"a password", locked.Bytes(), "file_has_password"},
		{"pdf", []byte("%PDF-1.7\n1 0 obj"), "file_is_document[Format PDF]"},
		{"rtf", []byte(`{\rtf1\ansi a}`), "file_is_document[Format RTF]"},
		{"doc", word, "file_is_document[Format Word (.doc)]"},
		{"docx", office("word/document.xml", "<w:document/>"), "file_is_document[Format Word (.docx)]"},
		{"xlsb", office("xl/workbook.bin", "\x83\x01\x00"), "file_is_other_spreadsheet[Format Excel Binary (.xlsb)]"},
		{
			"ods", zipParts{"mimetype": "application/vnd.oasis.opendocument.spreadsheet"}.zipped(),
			"file_is_other_spreadsheet[Format OpenDocument (.ods)]",
		},
		{"numbers", zipParts{"Index/Document.iwa": "x"}.zipped(), "file_is_other_spreadsheet[Format Apple Numbers / Pages]"},
		{
			"mhtml", []byte("MIME-Version: 1.0\r\nContent-Type: multipart/related;\r\n\r\n<table><tr><td>a"),
			"file_is_other_spreadsheet[Format MHTML (.mht)]",
		},
		{"Excel 4", biffRecord(0x0409, 0, 0x0010, 0), "file_is_other_spreadsheet[Format Excel 2–4]"},
		{"zipped workbooks", zipParts{"一班.xlsx": string(xlsxOf("").zipped())}.zipped(), "file_is_archive[Format ZIP]"},
		{"rar", []byte("Rar!\x1a\x07\x01\x00"), "file_is_archive[Format RAR]"},
		{"png", []byte("\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR"), "file_is_picture[Format PNG]"},
		{"jpeg", []byte("\xff\xd8\xff\xe0\x00\x10JFIF"), "file_is_picture[Format JPG]"},
		{"json", []byte(`[{"name": "苏念"}]`), "file_is_other[Format JSON]"},
		{"xml", []byte(`<?xml version="1.0"?><students><student/></students>`), "file_is_other[Format XML]"},
		{"sqlite", []byte("SQLite format 3\x00"), "file_is_other[Format SQLITE]"},
	})
}
