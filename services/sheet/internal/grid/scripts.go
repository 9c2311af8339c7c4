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
	forms   map[rune]rune
}{
	Superscript: {"^(", pairs(" 0123456789+-−=()abcdefghijklmnoprstuvwxyz", " ⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ")},
	Subscript:   {"_(", pairs(" 0123456789+-−=()aehijklmnoprstuvx", " ₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ")},
}

func pairs(plain, shifted string) map[rune]rune {
	forms, shiftedRunes := map[rune]rune{}, []rune(shifted)
	for i, r := range []rune(plain) {
		forms[r] = shiftedRunes[i]
	}
	return forms
}

// Shift raises or lowers the run that begins at start and ends text: 10², or x^(1/2) where Unicode lacks a form.
// A run without Latin letters or digits, such as a footnote's star, means the same on the line and stays.
func (s Script) Shift(text []byte, start int) []byte {
	if s == Baseline {
		return text
	}
	script, run := scripts[s], text[start:]
	if !bytes.ContainsFunc(run, func(r rune) bool { return script.forms[r] == 0 }) {
		end := len(text)
		for _, r := range string(run) {
			text = utf8.AppendRune(text, script.forms[r])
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
