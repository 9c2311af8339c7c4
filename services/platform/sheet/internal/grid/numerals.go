package grid

import (
	"bytes"
	"strconv"
)

// ParseNumber reads a decimal number of a size that people use. strconv alone would take a name such as Nan
// for one, and works hundreds of times longer on the very long, very large or very small.
func (b *Book) ParseNumber(text []byte) (float64, bool) {
	const longest, longestExponent, longestQuick, slowSteps = 64, 2, 20, 300
	isForeign := func(r rune) bool { return (r < '+' || r > '9') && r != 'e' && r != 'E' }
	if len(text) == 0 || len(text) > longest || bytes.ContainsFunc(text, isForeign) {
		return 0, false
	}
	digits := text
	if at := max(bytes.IndexByte(text, 'E'), bytes.IndexByte(text, 'e')); at >= 0 {
		if digits = text[:at]; len(bytes.TrimLeft(text[at+1:], "+-0")) > longestExponent {
			return 0, false
		}
	}
	if len(digits) > longestQuick && len(bytes.TrimLeft(digits, "+-0.")) > longestQuick {
		b.count(&b.used.formatSteps, slowSteps, maxFormatSteps)
	}
	value, err := strconv.ParseFloat(string(text), 64)
	if err != nil {
		b.Reserve(parseErrorBytes)
	}
	return value, err == nil
}
