package grid

import (
	"errors"
	"math"
	"strings"
	"unicode/utf8"

	"daka/services/platform/sheet/internal/numfmt"
)

// Uncalculated stands in a cell whose formula has no saved value.
const Uncalculated = "#FORMULA!"

// Cell says where a value goes, and how it is shown.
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
	case !b.countValue(at.Format) || !b.countShown(len(text)):
	case len(text) > maxCharacters && utf8.RuneCountInString(text) > maxCharacters:
		b.FailLongCell(at.Row)
	case strings.TrimSpace(text) == "":
	case at.Column >= MaxColumns:
		b.Fail(TooManyColumns().At(b.sheet().Name, at.Row))
	default:
		b.place(at, text)
	}
}

// PutText fills a cell with text, of which it keeps a copy.
func (b *Book) PutText(at Cell, text []byte) {
	switch {
	case len(text) > utf8.UTFMax*maxCharacters:
		b.FailLongCell(at.Row)
	case len(text) > 0 && at.Format.ChangesText():
		b.putShown(at, at.Format.AppendText(b.shown[:0], text))
	default:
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
		b.typed = append(b.typed[:0], text...)
		b.PutText(at, b.typed)
	default:
		b.Put(at, text)
	}
}

// PutNumber fills a cell with a number, which its format may make a date.
func (b *Book) PutNumber(at Cell, value float64) {
	b.putShown(at, at.Format.AppendNumber(b.shown[:0], value, b.From1904))
}

// PutNumeral fills a cell with a number that is written out. Some programs write text there without saying so.
func (b *Book) PutNumeral(at Cell, text []byte) {
	if value, ok := b.ParseNumber(text); ok {
		b.PutNumber(at, value)
	} else {
		b.PutText(at, text)
	}
}

// PutInstant fills a cell with a date in ISO 8601 form, or else with the text as it is.
func (b *Book) PutInstant(at Cell, text []byte) {
	if shown, ok := at.Format.AppendInstant(b.shown[:0], text); ok {
		b.putShown(at, shown)
	} else if b.Reserve(parseErrorBytes) {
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

func (b *Book) putShown(at Cell, shown []byte) {
	b.shown = shown
	b.Put(at, b.Keep(shown))
}
