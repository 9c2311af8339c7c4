package art

import "math"

// The size of a book in the mountain, before scaling.
const (
	bookWidth  = 44
	bookHeight = 17
)

// mountain is a pile of books that gains one each day, with a flag on top. Once it is full, it joins the peaks and the next begins.
func mountain(c *canvas, days int) {
	c.sun(48, 34)
	c.cloud(240, 24)
	c.fill("#e9e6cd", "M0 104C20 100 22 72 40 74S62 96 76 90S92 58 110 62S140 104 176 100"+
		"S214 70 230 76S246 86 256 70S280 56 290 76S308 96 320 96V140H0Z")
	c.fill("#dde0bf", "M0 122Q40 100 80 116T180 112T260 108T320 114V140H0Z")
	finished, books := rounds(days)
	for i := finished - 1; i >= 0; i-- {
		x, height := fromTheSides(i, 23, 16), 46-9*float64(i/2%3)
		c.fill([]string{"#a9bb98", "#bfcba8"}[i/2%2], "M%.0f 138c12-8 10-%.0f 22-%.0[2]fs10 %.0f 22 %.0[2]fZ", x-22, height, height-8)
		c.flag(x, 139-height, 0.55)
	}
	c.meadow()
	if books == 0 {
		c.openBook()
		return
	}
	c.pileOfBooks(books)
}

// pileOfBooks lays each book on the right-hand slope, from the ground up, so that the pile is always a mountain.
func (c *canvas) pileOfBooks(books int) {
	slopes := math.Ceil((math.Sqrt(float64(8*books+1)) - 1) / 2)
	c.add(`<g transform="translate(160 136) scale(%.2f)">`, 7.8/(slopes+3.2))
	var topX, topY float64
	for i, slope, level := 0, 0.0, 0.0; i < books; i++ {
		x, y := bookWidth*(slope-level/2-(slopes-1)/2)+2*quirk(i)-1, -bookHeight*(level+1)
		c.book(i, x, y)
		if y < topY {
			topX, topY = x, y
		}
		if level++; level > slope {
			slope, level = slope+1, 0
		}
	}
	c.flag(topX, topY, 0.8+slopes/10)
	c.add(`</g>`)
}

// book lies flat, and shows either its spine or its pages.
func (c *canvas) book(i int, x, y float64) {
	cover := []string{"currentColor", slate, "currentColor", green, gold, "currentColor", slate}[i%7]
	c.place(x, y, 0, 1, func() {
		c.add(`<rect x="-21" y=".5" width="42" height="16" rx="3" fill="%s" stroke="%s"/>`, cover, ink)
		if i%3 == 1 {
			c.fill("#fffdf8", "M21 3.5H-13a5 5 0 0 0 0 10H21Z")
			c.line("#c9bb9c", 0.8, "M-11 7H19M-7 10H19")
			return
		}
		c.line(paper, 1, "M-16 3v11M-13 3v11M16 3v11")
		c.fill(paper, "M-7 5h17v7H-7Z")
		c.line(ink, 1, "M-4 8.5h2m2.5 0h2m2.5 0h2")
	})
}

func (c *canvas) flag(x, y, scale float64) {
	c.place(x, y, 0, scale, func() {
		c.fill("currentColor", "M0-21q5-2 9 1t10 2q-5 6-10 5T0-10Z")
		c.line(ink, 1.5, "M0 0v-22")
	})
}

func (c *canvas) openBook() {
	c.fill("currentColor", "M118 102h84v32h-36q-6 4-12 0h-36Z")
	c.fill("#fffdf8", "M160 102q-16-10-37-6v33q21-4 37 3q16-7 37-3V96q-21-4-37 6")
	c.line(ink, 1.5, "M160 102q-16-10-37-6v33q21-4 37 3q16-7 37-3V96q-21-4-37 6v30")
	c.line("#c9bb9c", 1.5, "M130 105q12-1 23 4m-23 4q12-1 23 4m-23 4q12-1 23 4M190 105q-12-1-23 4m23 4q-12-1-23 4m23 4q-12-1-23 4")
	c.flag(160, 101, 1.4)
}
