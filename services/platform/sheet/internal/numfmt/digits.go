package numfmt

import (
	"bytes"
	"math"
	"slices"
	"strconv"
)

// appendSize appends a number without its sign.
func (s *section) appendSize(dst []byte, size float64) []byte {
	if s.has(digit) {
		if s.has(exponent) {
			return s.appendScientific(dst, size)
		}
		if layout, ok := s.asFraction(); ok {
			return layout.append(dst, size)
		}
		return s.appendDecimal(dst, s.tokens, size, s.shift)
	}
	for _, t := range s.tokens {
		if t.kind == general {
			dst = appendGeneral(dst, size)
		}
		dst = t.appendLiteral(dst)
	}
	return dst
}

// appendDecimal lays size × 10^shift out on the digits before and after the point.
func (s *section) appendDecimal(dst []byte, tokens []token, size float64, shift int) []byte {
	before, after := cutAt(tokens, point)
	var scratch [64]byte
	decimals := countDigits(after)
	digits := appendRounded(scratch[:0], size, shift+decimals)
	wholeCount := len(digits) - decimals
	dst = appendWhole(dst, before, digits[:max(0, wholeCount)], s.grouped)
	place, significant := wholeCount, len(bytes.TrimRight(digits, "0"))
	for _, t := range after {
		switch {
		case t.kind != digit:
			dst = t.appendLiteral(dst)
			continue
		case place >= 0 && place < significant:
			dst = append(dst, digits[place])
		case t.text == "0" || place < 0 && significant > 0:
			dst = append(dst, '0')
		}
		place++
	}
	return dst
}

func (s *section) appendScientific(dst []byte, size float64) []byte {
	mantissa, rest := cutAt(s.tokens, exponent)
	before, after := cutAt(mantissa, point)
	wholes, decimals := countDigits(before), countDigits(after)
	_, power := keptDigitsOf(size)
	step := 1
	switch {
	case size == 0:
	case wholes > 1: // as in ##0.0E+0, whose powers are multiples of three
		step = wholes
		power -= (power%step + step) % step
	case wholes == 0:
		power++
	}
	var scratch [64]byte
	if len(appendRounded(scratch[:0], size, decimals-power)) > wholes+decimals {
		power += step // 9.99 was rounded up to 10.0
	}
	dst = append(s.appendDecimal(dst, mantissa, size, -power), 'E')
	if power < 0 {
		dst, power = append(dst, '-'), -power
	} else if rest[0].text == "E+" {
		dst = append(dst, '+')
	}
	return appendWhole(dst, rest[1:], strconv.AppendInt(scratch[:0], int64(power), 10), false)
}

// appendWhole fills the tokens' places from the right. The first place takes all the digits that are left over.
func appendWhole(dst []byte, tokens []token, digits []byte, grouped bool) []byte {
	places := countDigits(tokens)
	next := max(places, len(digits)) - 1 // counting from the units
	for _, t := range tokens {
		if t.kind != digit {
			dst = t.appendLiteral(dst)
			continue
		}
		for places--; next >= places; next-- {
			switch {
			case next < len(digits):
				dst = append(dst, digits[len(digits)-1-next])
			case t.text == "0":
				dst = append(dst, '0')
			default:
				continue
			}
			if grouped && next > 0 && next%3 == 0 {
				dst = append(dst, ',')
			}
		}
	}
	return append(dst, digits[len(digits)-1-next:]...) // if there was no place, as in .00
}

// appendRounded appends size × 10^shift as a whole number, and nothing for zero.
// It rounds the decimal digits, so that 2.675 becomes 2.68 although its binary form is a little less.
func appendRounded(dst []byte, size float64, shift int) []byte {
	digits, power := keptDigitsOf(size)
	zeros := power - (keptDigits - 1) + shift
	if zeros < 0 {
		unit := int64(math.Pow10(min(-zeros, keptDigits+1)))
		digits, zeros = (digits+unit/2)/unit, 0
	}
	if digits == 0 {
		return dst
	}
	dst = strconv.AppendInt(dst, digits, 10)
	for range zeros {
		dst = append(dst, '0')
	}
	return dst
}

// keptDigitsOf returns the digits that Excel keeps of a number, and the first one's power of ten.
func keptDigitsOf(size float64) (digits int64, power int) {
	var scratch [32]byte
	text := strconv.AppendFloat(scratch[:0], size, 'e', keptDigits-1, 64) // 1.23450000000000e+02
	text[1] = text[0]
	digits, _ = strconv.ParseInt(string(text[1:keptDigits+1]), 10, 64)
	power, _ = strconv.Atoi(string(text[keptDigits+2:]))
	return digits, power
}

// cutAt splits tokens before the first of a kind.
func cutAt(tokens []token, k kind) (before, from []token) {
	if at := slices.IndexFunc(tokens, func(t token) bool { return t.kind == k }); at >= 0 {
		return tokens[:at], tokens[at:]
	}
	return tokens, nil
}

func countDigits(tokens []token) (count int) {
	for _, t := range tokens {
		if t.kind == digit {
			count++
		}
	}
	return count
}
