// Package numfmt shows values as a spreadsheet's number formats do, except that dates always come
// in ISO form, and padding is left out. excelize formats only through a cell of a workbook in memory,
// which is too slow for millions of values, and it doesn't say whether a format is a date's.
package numfmt

import (
	"bytes"
	"math"
	"slices"
	"strconv"
)

// keptDigits is how many digits of a number Excel keeps.
const keptDigits = 15

// Format is a parsed format code. The zero value is General.
type Format struct {
	numbers []section // the first whose condition holds shows a number
	text    *section
}

// IsGeneral reports whether the format leaves numbers as they are, as General and Text do.
func (f Format) IsGeneral() bool {
	return len(f.numbers) == 0 || slices.Equal(f.numbers[0].tokens, []token{{kind: general}})
}

// Steps measures the work of showing one value.
func (f Format) Steps() (steps int) {
	for i := range f.numbers {
		steps = max(steps, len(f.numbers[i].tokens))
	}
	if f.text != nil {
		steps = max(steps, len(f.text.tokens))
	}
	return steps
}

// IsDate reports whether the format shows a number as a date.
func (f Format) IsDate() bool { return len(f.numbers) > 0 && f.numbers[0].has(date) }

// AppendNumber appends a number as it is shown. One with more digits than Excel keeps comes in E notation.
func (f Format) AppendNumber(dst []byte, value float64, from1904 bool) []byte {
	size := math.Abs(value)
	switch {
	case math.IsNaN(size) || math.IsInf(size, 0):
		return append(dst, "#NUM!"...)
	case size >= math.Pow10(keptDigits):
		return strconv.AppendFloat(dst, value, 'E', -1, 64)
	}
	s := f.sectionFor(value)
	switch {
	case s == nil, s.has(exponent) && isLongID(size):
		return appendGeneral(dst, value)
	case s.has(date):
		return appendDate(dst, value, from1904)
	case s.isClock():
		return s.appendClock(dst, value)
	}
	start := len(dst)
	dst = s.appendSize(dst, size)
	dst = append(dst[:start], bytes.TrimSpace(dst[start:])...)
	if value < 0 && !s.unsigned && bytes.ContainsAny(dst[start:], "123456789") {
		return slices.Insert(dst, start, '-')
	}
	return dst
}

// isLongID reports whether a number is whole, as long as a telephone or student number, and still has all its digits.
// Excel leaves at most six when it shortens one in a CSV file, and a workbook saved from that file has zeros for the rest.
func isLongID(size float64) bool {
	const least, leftByExcel = 1e9, 6
	digits, _ := keptDigitsOf(size)
	return size >= least && size == math.Trunc(size) && digits%int64(math.Pow10(keptDigits-leftByExcel)) != 0
}

func (f Format) sectionFor(value float64) *section {
	for i := range f.numbers {
		if f.numbers[i].condition.holds(value) {
			return &f.numbers[i]
		}
	}
	return nil
}

// ChangesText reports whether the format shows text otherwise than it was typed, as @"班" does.
func (f Format) ChangesText() bool { return f.text != nil }

// AppendText appends text as a format that changes it shows it.
func (f Format) AppendText(dst, text []byte) []byte {
	for _, t := range f.text.tokens {
		if t.kind == typedText {
			dst, text = append(dst, text...), nil // only once, so that a format can't multiply a long text
		}
		dst = t.appendLiteral(dst)
	}
	return dst
}

// appendGeneral writes all the digits that Excel keeps, however narrow the column is.
func appendGeneral(dst []byte, value float64) []byte {
	const leastPlain = 1e-9
	if value == math.Trunc(value) {
		return strconv.AppendInt(dst, int64(value), 10)
	}
	if math.Abs(value) < leastPlain {
		return strconv.AppendFloat(dst, value, 'E', -1, 64)
	}
	var scratch [32]byte
	kept, _ := strconv.ParseFloat(string(strconv.AppendFloat(scratch[:0], value, 'e', keptDigits-1, 64)), 64)
	return strconv.AppendFloat(dst, kept, 'f', -1, 64)
}
