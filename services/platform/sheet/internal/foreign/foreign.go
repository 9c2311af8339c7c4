// Package foreign names the files that Daka can't read, so that a refusal can say what to do with them.
package foreign

import (
	"bytes"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/gabriel-vasile/mimetype"

	"daka/services/platform/problem"
	"daka/services/platform/sheet/internal/grid"
)

// HeadBytes is how much of a file's beginning tells its format.
const HeadBytes = 4096

// Locked is the refusal of a workbook that has a password.
func Locked() error { return problem.New(problem.Invalid, "file_has_password") }

// Other is the refusal of a format for which there is no better advice.
func Other(format string) error {
	return problem.New(problem.Invalid, "file_is_other", "Format", format)
}

func spreadsheet(format string) error {
	return problem.New(problem.Invalid, "file_is_other_spreadsheet", "Format", format)
}

func document(format string) error {
	return problem.New(problem.Invalid, "file_is_document", "Format", format)
}

// tellingParts mark the formats that share a container with workbooks, wherever in the file they lie.
var tellingParts = map[string]error{
	"encryptedpackage":     Locked(),
	"xl/workbook.bin":      spreadsheet("Excel Binary (.xlsb)"),
	"index/document.iwa":   spreadsheet("Apple Numbers / Pages"),
	"index.zip":            spreadsheet("Apple Numbers / Pages"),
	"word/document.xml":    document("Word (.docx)"),
	"worddocument":         document("Word (.doc)"),
	"ppt/presentation.xml": document("PowerPoint (.pptx)"),
	"powerpoint document":  document("PowerPoint (.ppt)"),
	"ofd.xml":              document("OFD"),
}

// signatures mark the spreadsheets that the mimetype package doesn't know.
var signatures = []struct {
	pattern *regexp.Regexp
	format  string
}{
	{regexp.MustCompile(`(?is)^(?:From|MIME-Version):.*Content-Type:\s*multipart/related`), "MHTML (.mht)"},
	{regexp.MustCompile(`^\x09[\x00\x02\x04][\x04\x06]\x00`), "Excel 2–4"},
	{regexp.MustCompile(`^ID;P(?:WXL|SCALC|CALC)`), "SYLK (.slk)"},
	{regexp.MustCompile(`^TABLE\r?\n0,1\r?\n`), "DIF"},
	{regexp.MustCompile(`^<\?xml[^>]*>\s*<office:document[^>]*opendocument\.spreadsheet`), "OpenDocument (.fods)"},
}

// Container returns the refusal of a zip or compound file that holds no workbook.
func Container(data []byte, parts []string) error {
	for _, part := range parts {
		if refusal, ok := tellingParts[strings.ToLower(part)]; ok {
			return refusal
		}
	}
	kind := mimetype.Detect(data)
	claimsWorkbook := slices.ContainsFunc(parts, func(part string) bool { return strings.HasPrefix(strings.ToLower(part), "xl/") })
	if claimsWorkbook || kind.Extension() == ".xls" || kind.Extension() == "" {
		return grid.Damaged(errors.New("the workbook's main part is missing"))
	}
	if kind.Extension() == ".xlsx" { // a workbook that was zipped without compression
		return byKind(kind.Parent())
	}
	return byKind(kind)
}

// File returns a refusal if the head of a file, in UTF-8 if it had a byte-order mark, is of a known format other than text.
func File(head []byte) error {
	for _, signature := range signatures {
		if signature.pattern.Match(head) {
			return spreadsheet(signature.format)
		}
	}
	// Some signatures are so short that a table could begin with them, but text has no NUL.
	kind, binary := mimetype.Detect(head), bytes.IndexByte(head, 0) >= 0
	if binary && kind.Extension() != "" || slices.Contains(textFormats, kind.Extension()) {
		return byKind(kind)
	}
	return nil
}

var textFormats = []string{".pdf", ".rtf", ".ps", ".json", ".vcf", ".ics"}

func byKind(kind *mimetype.MIME) error {
	format := strings.ToUpper(strings.TrimPrefix(kind.Extension(), "."))
	switch format {
	case "ODS", "OTS", "SXC":
		return spreadsheet("OpenDocument (" + kind.Extension() + ")")
	case "DBF":
		return spreadsheet("dBASE / FoxPro (.dbf)")
	case "PDF", "RTF", "ODT", "ODP", "DOC", "DOCX", "PPT", "PPTX":
		return document(format)
	case "ZIP", "RAR", "7Z", "GZ", "BZ2", "XZ", "ZST", "TAR":
		return problem.New(problem.Invalid, "file_is_archive", "Format", format)
	}
	if strings.HasPrefix(kind.String(), "image/") {
		return problem.New(problem.Invalid, "file_is_picture", "Format", format)
	}
	return Other(format)
}
