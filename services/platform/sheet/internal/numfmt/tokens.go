package numfmt

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

type kind uint8

const (
	literal   kind = iota
	digit          // 0, # or ?
	point          // the decimal point
	comma          // groups thousands, or divides by a thousand
	percent        // multiplies by a hundred
	slash          // of a fraction
	exponent       // E+ or E-
	general        // the number as General shows it
	typedText      // @
	date           // any part of a date
	hour
	minute
	second
	elapsed // [h], [m] or [s]
	halfDay // AM/PM
	comparison
	sectionEnd
	unseen // a colour, a locale or padding
)

type token struct {
	kind kind
	text string
}

// appendLiteral appends a token that stands for itself, and nothing for any other.
func (t token) appendLiteral(dst []byte) []byte {
	if t.kind == literal || t.kind == point || t.kind == percent || t.kind == slash {
		return append(dst, t.text...)
	}
	return dst
}

var (
	words = []token{
		{kind: general, text: "General"}, {kind: general, text: "G/通用格式"},
		{kind: halfDay, text: "AM/PM"}, {kind: halfDay, text: "A/P"}, {kind: halfDay, text: "上午/下午"},
		{kind: exponent, text: "E+"}, {kind: exponent, text: "E-"}, {kind: date, text: "aaa"},
	}
	signs = map[rune]kind{
		'0': digit, '#': digit, '?': digit, '.': point, ',': comma, '%': percent, '/': slash, '@': typedText, ';': sectionEnd,
	}
	// An m is a month until its neighbours show it to be a minute.
	letters = map[rune]kind{'y': date, 'e': date, 'd': date, 'm': date, 'h': hour, 's': second}
)

// nextToken cuts the first token from a code that isn't empty.
func nextToken(code string) (_ token, rest string) {
	for _, word := range words {
		if size := len(word.text); len(code) >= size && strings.EqualFold(code[:size], word.text) {
			if word.kind == general {
				word.text = ""
			}
			return word, code[size:]
		}
	}
	first, size := utf8.DecodeRuneInString(code)
	rest = code[size:]
	_, nextSize := utf8.DecodeRuneInString(rest)
	switch first {
	case '"':
		quoted, rest, _ := strings.Cut(rest, `"`)
		return token{kind: literal, text: quoted}, rest
	case '\\':
		return token{kind: literal, text: rest[:nextSize]}, rest[nextSize:]
	case '_', '*':
		return token{kind: unseen}, rest[nextSize:]
	case '[':
		inside, rest, _ := strings.Cut(rest, "]")
		return bracketed(inside), rest
	}
	letter := unicode.ToLower(first)
	if kind, ok := letters[letter]; ok {
		rest = strings.TrimLeftFunc(rest, func(r rune) bool { return unicode.ToLower(r) == letter })
		return token{kind: kind, text: strings.ToLower(code[:len(code)-len(rest)])}, rest
	}
	return token{kind: signs[first], text: code[:size]}, rest
}

func bracketed(inside string) token {
	switch lower := strings.ToLower(inside); {
	case inside == "":
	case inside[0] == '$':
		currency, _, _ := strings.Cut(inside[1:], "-")
		return token{kind: literal, text: currency}
	case strings.ContainsAny(inside[:1], "<=>"):
		return token{kind: comparison, text: inside}
	case strings.ContainsAny(lower[:1], "hms") && strings.Trim(lower, lower[:1]) == "":
		return token{kind: elapsed, text: lower}
	}
	return token{kind: unseen}
}
