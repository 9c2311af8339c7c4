package xlsx

import (
	"bytes"
	"encoding/hex"
	"unicode/utf16"
	"unicode/utf8"

	"daka/services/platform/sheet/internal/grid"
	"daka/services/platform/sheet/internal/xmlscan"
)

// appendRichText reads a shared or inline text. It leaves out the pronunciations that may stand above Chinese.
func appendRichText(dst []byte, xml *xmlscan.Scanner) []byte {
	for element := range xml.Children() {
		switch {
		case element.Is("t"):
			dst = appendText(dst, element)
		case element.Is("r"):
			dst = appendRun(dst, element)
		}
	}
	return dst
}

func appendRun(dst []byte, run *xmlscan.Scanner) []byte {
	start, script := len(dst), grid.Baseline
	for element := range run.Children() {
		switch {
		case element.Is("t"):
			dst = appendText(dst, element)
		case element.Is("rPr"):
			for property := range element.Children() {
				if property.Is("vertAlign") {
					script = scripts[string(property.Attr("val"))]
				}
			}
		}
	}
	return script.Shift(dst, start)
}

var scripts = map[string]grid.Script{"superscript": grid.Superscript, "subscript": grid.Subscript}

func appendText(dst []byte, xml *xmlscan.Scanner) []byte {
	start := len(dst)
	dst = xml.AppendText(dst)
	return dst[:start+len(unescape(dst[start:]))]
}

const escapeBytes = len("_x000A_")

// unescape replaces, in place, the _xHHHH_ by which a workbook writes any UTF-16 unit.
func unescape(text []byte) []byte {
	at := bytes.Index(text, []byte("_x"))
	if at < 0 {
		return text
	}
	plain := text[:at]
	for rest := text[at:]; len(rest) > 0; {
		unit, ok := escapedUnit(rest)
		if !ok {
			plain, rest = append(plain, rest[0]), rest[1:]
			continue
		}
		rest = rest[escapeBytes:]
		if low, ok := escapedUnit(rest); ok && utf16.DecodeRune(unit, low) != utf8.RuneError {
			unit, rest = utf16.DecodeRune(unit, low), rest[escapeBytes:]
		}
		if unit != '\r' { // which Excel keeps before a line break, and doesn't show
			plain = utf8.AppendRune(plain, unit)
		}
	}
	return plain
}

func escapedUnit(text []byte) (rune, bool) {
	if len(text) < escapeBytes || text[0] != '_' || text[1] != 'x' || text[escapeBytes-1] != '_' {
		return 0, false
	}
	var unit [2]byte
	_, err := hex.Decode(unit[:], text[2:escapeBytes-1])
	return rune(unit[0])<<8 | rune(unit[1]), err == nil
}
