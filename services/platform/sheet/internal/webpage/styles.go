package webpage

import (
	"bytes"
	"strconv"
	"unicode/utf8"

	"daka/services/platform/sheet/internal/grid"
	"daka/services/platform/sheet/internal/numfmt"
)

// formatProperties are the names that Excel has given a number format in CSS.
var formatProperties = [][]byte{[]byte("mso-number-format"), []byte("vnd.ms-excel.numberformat")}

// styles finds number formats in CSS.
type styles struct {
	book    *grid.Book
	byClass map[string]numfmt.Format
}

func newStyles(book *grid.Book) styles {
	return styles{book: book, byClass: map[string]numfmt.Format{}}
}

// readSheet takes the rules whose selectors end in a class.
func (s styles) readSheet(css []byte) {
	for rule := range bytes.SplitSeq(css, []byte("}")) {
		selectors, declarations, _ := bytes.Cut(rule, []byte("{"))
		format, ok := s.declaredIn(declarations)
		if !ok {
			continue
		}
		for selector := range bytes.SplitSeq(selectors, []byte(",")) {
			if dot := bytes.LastIndexByte(selector, '.'); dot >= 0 && s.book.ReserveEntry(len(selector)) {
				s.byClass[string(bytes.TrimSpace(selector[dot+1:]))] = format
			}
		}
	}
}

func (s styles) ofClasses(classes []byte) (format numfmt.Format) {
	for class := range bytes.FieldsSeq(classes) {
		if found, ok := s.byClass[string(class)]; ok {
			format = found
		}
	}
	return format
}

func (s styles) declaredIn(declarations []byte) (numfmt.Format, bool) {
	for _, property := range formatProperties {
		_, rest, _ := bytes.Cut(declarations, property)
		if value, ok := bytes.CutPrefix(bytes.TrimSpace(rest), []byte(":")); ok {
			return s.book.Format(firstValue(bytes.TrimSpace(value))), true
		}
	}
	return numfmt.Format{}, false
}

// firstValue reads a CSS value up to its closing quotation mark or semicolon, and undoes its escapes.
func firstValue(css []byte) string {
	end := byte(';')
	if len(css) > 0 && (css[0] == '"' || css[0] == '\'') {
		end, css = css[0], css[1:]
	}
	value := make([]byte, 0, 32)
	for len(css) > 0 && css[0] != end {
		if css[0] == '\\' && len(css) > 1 {
			if css = css[1:]; len(css) >= escapeDigits {
				if code, err := strconv.ParseUint(string(css[:escapeDigits]), 16, 16); err == nil {
					value, css = utf8.AppendRune(value, rune(code)), css[escapeDigits:]
					continue
				}
			}
		}
		value, css = append(value, css[0]), css[1:]
	}
	return string(bytes.TrimSpace(value))
}

// escapeDigits is how many hexadecimal digits Excel writes for a character, even if another follows.
const escapeDigits = 4
