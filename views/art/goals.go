package art

import (
	"fmt"
	"strings"
)

// lanterns hang on two strings, and light up one by one.
func lanterns(c *canvas, percent int) {
	const perString = 10
	for row := range 2 {
		top := 26 + 54*float64(row)
		c.line(ink, 1.5, "M4 %.0fQ160 %.0f 316 %[1]v", top, top+28)
		for i := range perString {
			along := (float64(i) + 0.6) / (perString + 0.2)
			x, y := 4+312*along, top+56*along*(1-along)
			body, trim, ribs := faint, faint, paper
			if row*perString+i < reached(percent, 2*perString) {
				body, trim, ribs = "currentColor", gold, gold
			}
			c.line(trim, 2, "M%.0f %.0fv38", x, y+1)
			c.add(`<ellipse cx="%.0f" cy="%.0f" rx="13" ry="11" fill="%s"/>`, x, y+18, body)
			c.add(`<ellipse cx="%.0f" cy="%.0f" rx="5.5" ry="10.5" fill="none" stroke="%s"/>`, x, y+18, ribs)
			c.line(trim, 3, "M%.0f %.0fh8m-8 22h8", x-4, y+7)
		}
	}
	c.fireworks(percent)
}

// garden is a school whose flower beds come into bloom.
func garden(c *canvas, percent int) {
	const perBed = 12
	c.fill("#cdd6ae", "M0 96Q160 80 320 96v48q0 6-6 6H6q-6 0-6-6Z")
	c.fill("#fff", "M104 50h112v42H104Z")
	c.line(ink, 2, "M104 50v42h112V50M152 92V72h16v20M116 62h22v14h-22ZM182 62h22v14h-22ZM160 28V10")
	c.fill(ink, "M92 52q20-6 28-24h80q8 18 28 24Z")
	c.fill("currentColor", "M161 9l16 5-16 5Z")
	for i := range 2 * perBed {
		bed := float64(i / perBed)
		x, y := 16+25*float64(i%perBed)+12*bed, 114+28*bed
		if i >= reached(percent, 2*perBed) {
			c.line(green, 2, "M%.0f %.0fv-3l-4-4m4 4l4-5", x, y)
			continue
		}
		c.line(green, 2, "M%.0f %.0fv-16m0 13l6-5", x, y)
		c.flower(x, y-18, 5.5, 8)
	}
	c.fireworks(percent)
}

// skyline is a city whose hundred windows light up, from the ground.
func skyline(c *canvas, percent int) {
	floors := []int{3, 5, 4, 7, 5, 8, 4, 6, 5, 3} // two windows each
	c.add(`<circle cx="276" cy="40" r="20" fill="currentColor"/>`)
	for i, count := range floors {
		height := 13*count + 8
		c.fill([]string{"#3a3f4b", "#4d5361"}[i%2], "M%d 142v-%dh30v%[2]dZ", 10+30*i, height)
	}
	var lit, dark strings.Builder
	for floor, window := 0, 0; window < 100; floor++ {
		for i := range 2 * len(floors) {
			if floor < floors[i/2] {
				path := &dark
				if window++; window <= percent {
					path = &lit
				}
				fmt.Fprintf(path, "M%d %dh7v8h-7Z", 15+30*(i/2)+13*(i%2), 129-13*floor)
			}
		}
	}
	c.fill("#6b7180", "%s", dark.String())
	c.fill("#ffd966", "%s", lit.String())
	c.line("currentColor", 3, "M8 143H312")
	c.fireworks(percent)
}
