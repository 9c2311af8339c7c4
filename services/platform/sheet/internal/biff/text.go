package biff

import (
	"fmt"
	"unicode/utf16"
	"unicode/utf8"

	"daka/services/platform/sheet/internal/grid"
)

// The flags of a Unicode text.
const (
	wideFlag     = 0x01
	phoneticFlag = 0x04
	richFlag     = 0x08
)

// text reads a text of a given length. It is valid until the next is read.
func (w *workbook) text(length int) []byte {
	if !w.isUnicode {
		return w.encodedText(length)
	}
	w.decoded = w.decoded[:0]
	if length == 0 && len(w.body) == 0 && !w.isContinued() {
		return nil // some programs leave out an empty text's flags
	}
	flags, runs, phoneticBytes := w.byte(), 0, uint32(0)
	if flags&richFlag != 0 {
		runs = w.uint16()
	}
	if flags&phoneticFlag != 0 {
		phoneticBytes = w.uint32()
	}
	w.readUnits(length, flags&wideFlag != 0)
	start, script := 0, grid.Baseline
	for ; runs > 0 && w.book.Err() == nil; runs-- {
		end := min(max(start, w.uint16()), len(w.units))
		w.decodeRun(w.units[start:end], script)
		start, script = end, w.scriptOf(w.uint16())
	}
	w.decodeRun(w.units[start:], script)
	w.skip(phoneticBytes)
	return w.decoded
}

// readUnits reads UTF-16, or only its low bytes. Each record that continues a text says anew which.
func (w *workbook) readUnits(length int, wide bool) {
	for w.units = w.units[:0]; len(w.units) < length; {
		switch {
		case len(w.body) == 0:
			if !w.resume() {
				return
			}
			wide = w.byte()&wideFlag != 0
		case wide:
			w.units = append(w.units, uint16(w.uint16()))
		default:
			w.units = append(w.units, uint16(w.byte()))
		}
	}
}

func (w *workbook) decodeRun(units []uint16, script grid.Script) {
	start := len(w.decoded)
	for i := 0; i < len(units); i++ {
		r := rune(units[i])
		if utf16.IsSurrogate(r) && i+1 < len(units) {
			i++
			r = utf16.DecodeRune(r, rune(units[i]))
		}
		w.decoded = utf8.AppendRune(w.decoded, r)
	}
	w.decoded = script.Shift(w.decoded, start)
}

func (w *workbook) scriptOf(font int) grid.Script {
	const skippedFont = 4 // no font has this index
	if font > skippedFont {
		font--
	}
	if font >= len(w.fonts) {
		return grid.Baseline
	}
	return w.fonts[font]
}

// encodedText reads a text of Excel 95 or before, which is in the workbook's code page.
func (w *workbook) encodedText(length int) []byte {
	for w.encoded = w.encoded[:0]; len(w.encoded) < length && w.book.Err() == nil; {
		w.encoded = append(w.encoded, w.byte())
	}
	return w.book.Decode(w.encoded, w.encoding)
}

var codePageNames = map[int]string{
	367: "ascii", 866: "ibm866", 932: "shift_jis", 936: "gbk", 949: "euc-kr", 950: "big5", 1200: "utf-8",
	10000: "macintosh", 10002: "big5", 10008: "gbk", 32768: "macintosh", 32769: "windows-1252", 54936: "gb18030", 65001: "utf-8",
}

func (w *workbook) useCodePage(number int) {
	name, ok := codePageNames[number]
	if !ok {
		name = fmt.Sprint("windows-", number)
	}
	w.encoding = name
}
