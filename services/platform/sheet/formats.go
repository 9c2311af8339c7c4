package sheet

import (
	"bytes"
	"cmp"
	"regexp"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"daka/services/platform/problem"
	"daka/services/platform/sheet/internal/biff"
	"daka/services/platform/sheet/internal/delimited"
	"daka/services/platform/sheet/internal/foreign"
	"daka/services/platform/sheet/internal/grid"
	"daka/services/platform/sheet/internal/webpage"
	"daka/services/platform/sheet/internal/xlsx"
	"daka/services/platform/sheet/internal/xml2003"
)

// prolog is the declarations and comments before the first element.
const prolog = `(?is)^\s*(?:(?:<!--.*?-->|<[?!][^>]*>)\s*)*`

var (
	spreadsheetMLStart = regexp.MustCompile(prolog + `<(?:\w+:)?Workbook[\s>]`)
	// An export often leaves out <html>, and may put a bare title before its table.
	webPageStart = regexp.MustCompile(prolog + `(?:[^,;|\t\n"<]*\s*<table|<(?:!doctype html|` +
		`html|head|meta|title|link|style|script|body|form|div|center|h\d|p|br|span|font|b|strong|tr))[\s>/]`)
	xmlStart    = regexp.MustCompile(`^\s*<(?:\?xml\s|\w+\s[^<>]*xmlns)`)
	declaration = regexp.MustCompile(`(?i)<(?:\?xml[^>]*\sencoding|meta[^>]*charset)\s*=\s*["']?([\w-]+)`)
)

// readAnyFormat tells the format by the content, since much that is named .xls is something else.
func readAnyFormat(book *grid.Book, data []byte, encoding string) {
	head, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data[:min(len(data), foreign.HeadBytes)])
	switch refusal := foreign.File(head); {
	case bytes.HasPrefix(data, []byte(xlsx.Signature)):
		xlsx.Read(book, data)
	case biff.Begins(data):
		biff.Read(book, data, encoding)
	case refusal != nil:
		book.Fail(refusal)
	case spreadsheetMLStart.Match(head):
		readDecoded(book, data, cmp.Or(encoding, declaredEncoding(head)), xml2003.Read)
	case webPageStart.Match(head):
		readDecoded(book, data, cmp.Or(encoding, declaredEncoding(head)), webpage.Read)
	case xmlStart.Match(head):
		book.Fail(foreign.Other("XML"))
	default:
		readDecoded(book, data, encoding, delimited.Read)
	}
}

func readDecoded(book *grid.Book, data []byte, encoding string, read func(*grid.Book, []byte)) {
	text := book.Decode(data, encoding)
	if at := bytes.IndexByte(text, 0); at >= 0 {
		book.Fail(problem.New(problem.Invalid, "file_has_nul").At("", 1+bytes.Count(text[:at], []byte("\n"))))
	}
	if book.Reserve(max(0, len(text)-len(data))) {
		read(book, text)
	}
}

// declaredEncoding returns what an XML declaration or a meta element names, if anything.
func declaredEncoding(head []byte) string {
	match := declaration.FindSubmatch(head)
	// A declaration that can be read as ASCII isn't in UTF-16, whatever it says. Excel calls that "unicode".
	if match == nil || bytes.EqualFold(match[1], []byte("utf-16")) || bytes.EqualFold(match[1], []byte("unicode")) {
		return ""
	}
	return string(match[1])
}
