package site

import "daka/views/typeset"

const posterMargin = (cardWidth - cardLine) / 2

// poster lays out a tall picture from the top down.
type poster struct {
	height float64
	texts  []posterText
	boxes  []posterBox
	codeAt float64 // the top of the QR code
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

func (p *poster) skip(height float64) { p.height += height }

// put writes on the current line, without advancing.
func (p *poster) put(text string, x float64, with pen) {
	p.texts = append(p.texts, posterText{pen: with, x: x, y: p.height + 1.15*with.size, text: text})
}

// column writes a text wrapped to a width.
func (p *poster) column(text string, x, width float64, with pen) {
	p.lines(typeset.Paragraph(text, width/with.size), x, with)
}

func (p *poster) lines(lines []string, x float64, with pen) {
	for _, line := range lines {
		p.put(line, x, with)
		p.skip(1.6 * with.size)
	}
}

func (p *poster) paragraph(text string, with pen) { p.column(text, posterMargin, cardLine, with) }

func (p *poster) centred(text string, with pen) {
	with.anchor = "middle"
	p.lines(typeset.Heading(text, cardLine/with.size), cardWidth/2, with)
}

func (p *poster) rule(thickness float64, colour string) {
	p.boxes = append(p.boxes, posterBox{x: posterMargin, y: p.height, width: cardLine, height: thickness, colour: colour})
	p.skip(thickness)
}
