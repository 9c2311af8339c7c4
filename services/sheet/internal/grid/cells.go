package grid

import (
	"bytes"
	"errors"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"daka/services/sheet/internal/numfmt"
)

// Uncalculated stands in a cell whose formula has no saved value.
const Uncalculated = "#FORMULA!"

// Cell says where a value goes, and how it is shown. Values beyond MaxColumns are left out.
type Cell struct {
	Row    int // from 1
	Column int // from 0
	Format numfmt.Format
}

// Put fills a cell with text that is shown as it is.
func (b *Book) Put(at Cell, text string) {
	switch {
	case at.Row < 1 || at.Row > math.MaxInt32 || at.Column < 0:
		b.Fail(Damaged(errors.New("a cell lies outside its sheet")))
	case !b.countValue(at.Format) || !b.countShown(len(text)) || at.Column >= MaxColumns:
	case len(text) > maxCharacters && utf8.RuneCountInString(text) > maxCharacters:
		b.FailLongCell(at.Row)
	case strings.TrimSpace(text) != "":
		b.place(at, text)
	}
}

// PutText fills a cell with text, of which it keeps a copy.
func (b *Book) PutText(at Cell, text []byte) {
	if len(text) > utf8.UTFMax*maxCharacters {
		b.FailLongCell(at.Row)
	} else if len(text) > 0 && at.Format.ChangesText() {
		b.putScratch(at, at.Format.AppendText(b.scratch[:0], text))
	} else {
		b.Put(at, b.Keep(text))
	}
}

// PutShared fills a cell with one of the workbook's shared texts.
func (b *Book) PutShared(at Cell, index int) {
	text, ok := b.texts.shared(index)
	switch {
	case !ok:
		b.Fail(Damaged(errors.New("a cell names a text that the workbook lacks")))
	case at.Format.ChangesText() && b.countShown(len(text)):
		b.PutText(at, []byte(text))
	default:
		b.Put(at, text)
	}
}

// PutNumber fills a cell with a number, which its format may make a date.
func (b *Book) PutNumber(at Cell, value float64) {
	b.putScratch(at, at.Format.AppendNumber(b.scratch[:0], value, b.From1904))
}

// PutNumeral fills a cell with a number that is written out. Some programs write text there without saying so.
func (b *Book) PutNumeral(at Cell, text []byte) {
	if value, ok := ParseNumber(text); ok {
		b.PutNumber(at, value)
	} else {
		b.PutText(at, text)
	}
}

// ParseNumber reads a decimal number of a size that people use. strconv alone would take a name such as Nan
// for one, and works a thousand times longer on the very long, very large or very small.
func ParseNumber(text []byte) (float64, bool) {
	const longest, longestExponent = 64, 2
	isDecimal := !bytes.ContainsFunc(text, func(r rune) bool { return (r < '+' || r > '9') && r != 'e' && r != 'E' })
	if !isDecimal || len(text) == 0 || len(text) > longest {
		return 0, false
	}
	at := max(bytes.IndexByte(text, 'E'), bytes.IndexByte(text, 'e'))
	if at >= 0 && len(bytes.TrimLeft(text[at+1:], "+-0")) > longestExponent {
		return 0, false
	}
	value, err := strconv.ParseFloat(string(text), 64)
	return value, err == nil
}

// PutInstant fills a cell with a date in ISO 8601 form, or else with the text as it is.
func (b *Book) PutInstant(at Cell, text []byte) {
	if shown, ok := at.Format.AppendInstant(b.scratch[:0], text); ok {
		b.putScratch(at, shown)
	} else {
		b.PutText(at, text)
	}
}

// PutBool fills a cell with TRUE or FALSE.
func (b *Book) PutBool(at Cell, value bool) {
	if value {
		b.Put(at, "TRUE")
	} else {
		b.Put(at, "FALSE")
	}
}

func (b *Book) putScratch(at Cell, shown []byte) {
	b.scratch = shown
	b.Put(at, b.Keep(shown))
}
