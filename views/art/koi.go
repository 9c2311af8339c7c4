package art

import "math"

// koi is a pond that gains a fish each day. Once it is full, a lotus opens at its edge and the next shoal begins.
func koi(c *canvas, days int) {
	c.fill("#e6e4c4", "M4 78C0 22 70 2 160 5S318 14 316 74S250 148 158 146S8 136 4 78Z")
	c.fill("#d9e7dc", "M11 78C8 28 74 8 160 11S311 20 309 74S248 142 158 140S14 130 11 78Z")
	for ring := 1; ring <= 3; ring++ {
		c.add(`<ellipse cx="160" cy="75" rx="%d" ry="%d" fill="none" stroke="#fff" stroke-dasharray="70 14 24 18" opacity=".8"/>`,
			40*ring, 18*ring)
	}
	c.lilyPad(26, 122, 20, 1.15)
	c.lilyPad(52, 136, 150, 0.7)
	c.lilyPad(294, 28, 200, 1.1)
	c.lilyPad(268, 15, 320, 0.65)
	finished, fish := rounds(days)
	for i := range fish {
		across, down := scatter(i, fish)
		heading := math.Atan2(0.5*across, 0.05-down)*180/math.Pi + 24*quirk(i) - 12
		c.place(160+116*across, 75+46*down, heading, 2.6/math.Pow(float64(fish+1), 0.36), func() { c.fish(i) })
	}
	for i := range finished {
		x, y := []float64{296, 272, 302, 243, 212, 180}[i/2], []float64{114, 131, 86, 138, 141, 141}[i/2]
		if i%2 == 1 {
			x, y = Width-x, Height+3-y
		}
		c.lotus(x, y)
	}
	c.place(26, 120, 0, 1, func() {
		c.line(green, 2, "M0 0q-3-10 0-18")
		c.fill("currentColor", "M0-16q-11-7 1-21q10 14-1 21")
		c.line(paper, 0.8, "M0-18q-3-8 1-15")
	})
}

// fish swims to the right, seen from above.
func (c *canvas) fish(i int) {
	const body = "M18 1C17-6 6-7-2-4Q-9-1-14 4Q-7 2 0 4C8 7 17 7 18 1Z"
	skin, patch, fins := "currentColor", "#fffdf8", "currentColor"
	switch i % 7 {
	case 1, 5:
		skin, patch = patch, skin
	case 3:
		skin, fins = gold, gold
	}
	c.add(`<path fill="%s" opacity=".55" d="%s"/>`, fins,
		"M10-4Q7-13 1-12Q2-7 5-4M10 5Q6 14 0 12Q2 7 5 4M-12 3Q-18-3-25 1Q-19 4-18 6Q-19 9-19 14Q-12 10-12 3")
	c.add(`<path fill="%s" stroke="%s" stroke-width=".6" d="%s"/>`, skin, ink, body)
	c.fill(patch, "M11 0C11-5 4-5 3-2S5 4 8 3.5S11 2 11 0M0-2Q-4-3-7 0Q-2 3 0-2")
	c.line(ink, 1.6, "M14.5-1.8h.1M14.3 3.4h.1")
}

func (c *canvas) lilyPad(x, y, turn, scale float64) {
	c.place(x, y, turn, scale, func() {
		c.fill(green, "M0 0L15-4A15.5 15.5 0 1 0 15 4Z")
		c.line("#cdd6ae", 0.8, "M0 0l6-10M0 0l-5-11M0 0l-12-3M0 0l-10 7M0 0l-2 12M0 0l8 9")
	})
}

func (c *canvas) lotus(x, y float64) {
	c.place(x, y, 0, 1, func() {
		c.add(`<ellipse cy="5" rx="12" ry="4" fill="%s"/>`, green)
		c.add(`<path fill="currentColor" stroke="%s" stroke-width=".7" d="%s"/>`, paper,
			"M0 5Q-10 6-13-3Q-4-3 0 5Q10 6 13-3Q4-3 0 5M0 5Q-9 0-8-9Q-1-5 0 5Q9 0 8-9Q1-5 0 5")
		c.add(`<path fill="currentColor" stroke="%s" stroke-width=".7" d="M0 5Q-8-3 0-12Q8-3 0 5"/>`, paper)
	})
}
