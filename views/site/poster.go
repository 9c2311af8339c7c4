package site

import (
	"strings"
	"unicode"

	"github.com/rivo/uniseg"
)

const posterMargin = (cardWidth - cardLine) / 2

// poster lays out a tall picture from the top down.
type poster struct {
	height float64
	texts  []posterText
	boxes  []posterBox
}

// pen is a text style.
type pen struct {
	size   float64
	colour string
	bold   bool
	anchor string // start if empty
}

type posterText struct {
	pen
	x, y float64
	text string
}

type posterBox struct {
	x, y, width, height float64
	colour              string
}

// wrapped breaks a text into lines of at most ems width, by Unicode's rules, so that no line begins with a comma.
func wrapped(text string, ems float64) (lines []string) {
	var line, piece string
	for state := -1; text != ""; {
		piece, text, _, state = uniseg.FirstLineSegmentInString(text, state)
		if line != "" && emsOf(strings.TrimRightFunc(line+piece, unicode.IsSpace)) > ems {
			lines, line = append(lines, strings.TrimSpace(line)), ""
		}
		for _, letter := range piece { // a word may be longer than a line
			if !unicode.IsSpace(letter) && emsOf(line+string(letter)) > ems {
				lines, line = append(lines, line), ""
			}
			line += string(letter)
		}
	}
	return append(lines, strings.TrimSpace(line))
}

func (p *poster) skip(height float64) { p.height += height }

// put writes on the current line, without advancing.
func (p *poster) put(text string, x float64, with pen) {
	p.texts = append(p.texts, posterText{pen: with, x: x, y: p.height + 1.15*with.size, text: text})
}

// column writes a text wrapped to a width.
func (p *poster) column(text string, x, width float64, with pen) {
	if text == "" {
		return
	}
	for _, line := range wrapped(text, width/with.size) {
		p.put(line, x, with)
		p.skip(1.6 * with.size)
	}
}

func (p *poster) paragraph(text string, with pen) { p.column(text, posterMargin, cardLine, with) }

func (p *poster) centred(text string, with pen) {
	with.anchor = "middle"
	p.column(text, cardWidth/2, cardLine, with)
}

func (p *poster) rule(thickness float64, colour string) {
	p.boxes = append(p.boxes, posterBox{x: posterMargin, y: p.height, width: cardLine, height: thickness, colour: colour})
	p.skip(thickness)
}
