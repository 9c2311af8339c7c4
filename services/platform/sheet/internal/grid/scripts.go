package grid

import (
	"bytes"
	"slices"
	"unicode/utf8"
)

// Script is how high a run of text stands.
type Script uint8

// The heights of text.
const (
	Baseline Script = iota
	Superscript
	Subscript
)

var scripts = [...]struct {
	opening string
	forms   *[utf8.RuneSelf]rune // of each ASCII character, or 0
}{
	Superscript: {"^(", pairs(" 0123456789+-=()abcdefghijklmnoprstuvwxyz", " ⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ")},
	Subscript:   {"_(", pairs(" 0123456789+-=()aehijklmnoprstuvx", " ₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ")},
}

func pairs(plain, shifted string) *[utf8.RuneSelf]rune {
	forms := new([utf8.RuneSelf]rune)
	for i, r := range []rune(shifted) {
		forms[plain[i]] = r
	}
	return forms
}

// Shift raises or lowers the run that begins at start and ends text: 10², or x^(1/2) where Unicode lacks a form.
// A run without Latin letters or digits, such as a footnote's star, means the same on the line and stays.
func (s Script) Shift(text []byte, start int) []byte {
	const longest = 64 // a longer run is a small note rather than a power, and shifting is slow
	if s == Baseline || len(text)-start > longest {
		return text
	}
	script, run := scripts[s], text[start:]
	if !bytes.ContainsFunc(run, func(r rune) bool { return r >= utf8.RuneSelf || script.forms[r] == 0 }) {
		end := len(text)
		for _, c := range run {
			text = utf8.AppendRune(text, script.forms[c])
		}
		return slices.Delete(text, start, end)
	}
	if bytes.ContainsFunc(run, isLatinOrDigit) {
		return append(slices.Insert(text, start, []byte(script.opening)...), ')')
	}
	return text
}

func isLatinOrDigit(r rune) bool {
	return '0' <= r && r <= '9' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z'
}
