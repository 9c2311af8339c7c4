// Package typeset breaks lines by the rules of Chinese typesetting, for pictures and print: no line of one character, no punctuation
// at the start of a line, and no break inside a number or 人均.
package typeset

import (
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"
)

// Ems estimates a text's width, since only the reader's browser knows its fonts.
func Ems(text string) (ems float64) {
	for _, r := range text {
		if ems += 0.6; r > unicode.MaxLatin1 {
			ems += 0.4
		}
	}
	return ems
}

// Word is a part of a text that should stay on one line, with any space that follows it.
type Word struct {
	Text  string
	Bound bool // Unicode's rules alone, and so a browser, would break it
}

// Words splits a text wherever a line may end.
func Words(text string) (words []Word) {
	for state := -1; text != ""; {
		var piece string
		lastCharacter := lone(text)
		piece, text, _, state = uniseg.FirstLineSegmentInString(text, state)
		if last := len(words) - 1; last >= 0 && (lastCharacter || belongTogether(words[last].Text, piece)) {
			words[last] = Word{Text: words[last].Text + piece, Bound: true}
			continue
		}
		words = append(words, Word{Text: piece})
	}
	return words
}

func belongTogether(before, after string) bool {
	last, _ := utf8.DecodeLastRuneInString(strings.TrimSpace(before))
	next, _ := utf8.DecodeRuneInString(after)
	switch {
	case closes(next), last == '人' && next == '均', last == '第':
		return true
	case unicode.Is(unicode.Han, next): // more of the number, or its unit
		return numeral(last)
	default:
		return unicode.IsDigit(next) && strings.HasSuffix(before, string(last)) && (numeral(last) || last == '．')
	}
}

func numeral(r rune) bool {
	return unicode.IsDigit(r) || strings.ContainsRune("〇零一二两三四五六七八九十百千万亿", r)
}

// closes reports whether r is punctuation that can't start a line: any but an opening bracket or quotation mark.
func closes(r rune) bool {
	return r == '～' || unicode.IsPunct(r) && !unicode.In(r, unicode.Ps, unicode.Pi)
}

// lone reports whether a text has at most one character, apart from punctuation.
func lone(text string) bool {
	characters := 0
	for _, r := range text {
		if unicode.IsLetter(r) || unicode.IsNumber(r) {
			characters++
		}
		if characters > 1 {
			return false
		}
	}
	return true
}

// What a line costs, besides the square of the ems that it leaves empty. A rule gives way only if the text can't be set otherwise.
const (
	withinClause  = 20 // only in a heading
	withinWord    = 1e5
	loneCharacter = 1e7
	withinNumber  = 1e9
	leadingMark   = 1e11
)

// Paragraph breaks a text into full lines of at most ems width.
func Paragraph(text string, ems float64) []string { return cheapestLines(text, ems, false) }

// Heading breaks a text into lines of at most ems width and of similar length, between clauses if it can.
func Heading(text string, ems float64) []string { return cheapestLines(text, ems, true) }

// breakCosts returns what it costs to end a line before each of a text's runes, and after the last.
func breakCosts(text string, heading bool) (costs []float64) {
	previous := ' '
	for _, word := range Words(text) {
		for at, r := range word.Text {
			cost := 0.0
			switch {
			case at > 0 && (closes(r) || unicode.IsSpace(r)):
				cost = leadingMark
			case at > 0 && (unicode.IsDigit(r) && (unicode.IsDigit(previous) || closes(previous)) || r == '均'):
				cost = withinNumber
			case at > 0:
				cost = withinWord
			case heading && !closes(previous) && !unicode.IsSpace(previous):
				cost = withinClause
			}
			costs, previous = append(costs, cost), r
		}
	}
	return append(costs, 0)
}

// cheapestLines finds the cheapest way to set each tail of the text, from the shortest to the whole.
func cheapestLines(text string, ems float64, heading bool) (lines []string) {
	text = strings.Join(strings.Fields(text), " ")
	runes, breaks := []rune(text), breakCosts(text, heading)
	line := func(from, to int) string { return strings.TrimSpace(string(runes[from:to])) }
	costs, ends := make([]float64, len(runes)+1), make([]int, len(runes))
	for from := len(runes) - 1; from >= 0; from-- {
		costs[from] = math.Inf(1)
		for to := from + 1; to <= len(runes); to++ {
			candidate := line(from, to)
			spare := ems - Ems(candidate)
			if spare < 0 && to > from+1 {
				break
			}
			cost := breaks[to] + costs[to]
			if heading || to < len(runes) {
				cost += spare * spare
			}
			if lone(candidate) {
				cost += loneCharacter
			}
			if cost <= costs[from] {
				costs[from], ends[from] = cost, to
			}
		}
	}
	for from := 0; from < len(runes); from = ends[from] {
		lines = append(lines, line(from, ends[from]))
	}
	return lines
}
