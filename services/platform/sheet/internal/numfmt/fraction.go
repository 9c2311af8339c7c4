package numfmt

import (
	"math"
	"strconv"
)

// fraction is a section such as # ?/? or ?/8.
type fraction struct {
	before, after []token // before holds the places of the whole number, if it stands apart
	denominator   float64 // the largest, unless it is fixed
	fixed         bool
}

func (s *section) asFraction() (f fraction, ok bool) {
	const mostPlaces = 7
	before, after := cutAt(s.tokens, slash)
	if len(after) == 0 {
		return f, false
	}
	f.before, f.after = before, after[1:]
	for len(f.before) > 0 && f.before[len(f.before)-1].kind == digit {
		f.before = f.before[:len(f.before)-1]
	}
	f.fixed = len(f.after) > 0 && isNumeral(f.after[0]) && f.after[0].text != "0"
	for places := 0; len(f.after) > 0 && places < mostPlaces; places++ {
		t, largest := f.after[0], 9.0
		if f.fixed && !isNumeral(t) || !f.fixed && t.kind != digit {
			break
		}
		if f.fixed {
			largest = float64(t.text[0] - '0')
		}
		f.denominator, f.after = f.denominator*10+largest, f.after[1:]
	}
	return f, len(f.before) < len(before) && f.denominator > 0
}

func isNumeral(t token) bool { return len(t.text) == 1 && "0" <= t.text && t.text <= "9" }

func (f fraction) append(dst []byte, size float64) []byte {
	whole, part := math.Modf(size)
	numerator, denominator := math.Round(part*f.denominator), f.denominator
	if !f.fixed {
		numerator, denominator = nearestFraction(part, f.denominator)
	}
	mixed := countDigits(f.before) > 0
	if !mixed {
		whole, numerator = 0, numerator+whole*denominator
	} else if numerator == denominator {
		whole, numerator = whole+1, 0
	}
	var scratch [32]byte
	digits, onlyWhole := scratch[:0], mixed && numerator == 0
	if whole > 0 || onlyWhole {
		digits = strconv.AppendInt(digits, int64(whole), 10)
	}
	if dst = appendWhole(dst, f.before, digits, false); !onlyWhole {
		dst = append(strconv.AppendFloat(dst, numerator, 'f', -1, 64), '/')
		dst = strconv.AppendInt(dst, int64(denominator), 10)
	}
	return appendWhole(dst, f.after, nil, false)
}

// nearestFraction follows the continued fraction of a part of one, as Excel does, while its denominator fits.
func nearestFraction(part, largest float64) (numerator, denominator float64) {
	const noise = 1e-9
	numerator, denominator = 0, 1
	for earlierNumerator, earlierDenominator := 1.0, 0.0; part > noise; {
		term := math.Floor(1/part + noise)
		if term*denominator+earlierDenominator > largest {
			break
		}
		part = 1/part - term
		numerator, earlierNumerator = term*numerator+earlierNumerator, numerator
		denominator, earlierDenominator = term*denominator+earlierDenominator, denominator
	}
	return numerator, denominator
}
