package art

import "math"

// kites is a sky that gains a kite each day. Once it is full, a swallow stays over the hills and the next flight begins.
func kites(c *canvas, days int) {
	const handX, handY = 166, 121
	c.sun(286, 28)
	c.cloud(14, 30)
	c.hills()
	finished, flying := rounds(days)
	for i := range finished {
		c.place(fromTheSides(i, 18, 21), 124+9*float64(i/2%2), -15, 0.9, c.swallow)
	}
	position := func(i int) (x, y float64) {
		across, down := scatter(i, flying)
		return 160 + 140*across, 44 + 22*across*across + (16+0.5*float64(flying))*down
	}
	for i := range flying {
		x, y := position(i)
		c.line("#c9bb9c", 0.6, "M%d %dQ%.0f %.0f %.0f %.0f", handX, handY, (handX+x)/2, (3*handY+y)/4, x, y)
	}
	for i := range flying {
		x, y := position(i)
		c.place(x, y, (x-160)/5+24*quirk(i)-12, 2.1/math.Pow(float64(flying+1), 0.3), func() { c.kite(i) })
	}
	if flying == 0 {
		c.place(186, 110, 24, 1.3, func() { c.kite(0) })
	}
	c.line(ink, 3, "M155 134l-3 8m7-8l3 8")
	c.line("currentColor", 3, "M160 127L%d %dM154 127l-5 5", handX, handY)
	c.fill("currentColor", "M153 124h8l1 11h-10Z")
	c.line(ink, 10, "M156.5 118.5h.1")
	c.line("#f3d3ae", 7, "M158 120h.1")
}

func (c *canvas) kite(i int) {
	second := []string{gold, "#fffdf8", slate, green}[i%4]
	c.line("currentColor", 1, "M0 14q-6 4-2 8t-5 8")
	c.line(gold, 1, "M0 14q4 5 1 8t1 6")
	c.fill(second, "M0-13L10-3L0 14L-10-3Z")
	c.fill("currentColor", "M0-13L10-3H0ZM0 14L-10-3H0Z")
	c.line(ink, 0.7, "M0-13L10-3L0 14L-10-3ZV14M-10-3H10")
}

func (c *canvas) swallow() {
	c.fill(ink, "M9-1Q6-4 3-2Q0-9-8-10Q-3-6-2-1L-12 0L-6 1.5L-11 5L-2 2Q-2 6-6 10Q2 8 3 2Q6 2 9-1")
	c.line("currentColor", 2.4, "M5 0h.1")
}
