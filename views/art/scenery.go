package art

import "math"

// daysPerRound is how many days fill a child's picture. Each finished round leaves a small mark in it for good.
const daysPerRound = 30

// rounds splits a child's days into the finished rounds and the days of the present one, which is never empty after the first day.
func rounds(days int) (finished, present int) {
	finished = max(0, days-1) / daysPerRound
	return finished, days - finished*daysPerRound
}

// fromTheSides places marks in turn on the left and the right, working inwards.
func fromTheSides(i int, margin, step float64) (x float64) {
	x = margin + step*float64(i/2)
	if i%2 == 1 {
		return Width - x
	}
	return x
}

// scatter spreads count things evenly over a wide oval, from -1 to 1 each way. Steps of the golden ratio keep neighbours apart.
func scatter(i, count int) (x, y float64) {
	x = (2*float64(i)+1)/float64(count) - 1
	return x, math.Remainder(2*math.Phi*float64(i-count/2), 2) * math.Sqrt(1-0.75*x*x)
}

// quirk is an irregular but fixed number from 0 to 1, which makes a drawing look made by hand.
func quirk(i int) float64 { return float64(i*37%11) / 10 }

func (c *canvas) sun(x, y int) {
	c.add(`<circle cx="%d" cy="%d" r="17" fill="%s" opacity=".55"/>`, x, y, gold)
}

func (c *canvas) cloud(x, y int) {
	c.line(faint, 2, "M%d %dh30a5 5 0 0 0 0-10h-9a5 5 0 0 1 0-10h16M%d %dh34", x, y+8, x+18, y+14)
}

func (c *canvas) hills() {
	c.fill("#e6e4c4", "M0 118Q50 84 110 112T220 106T320 104V144q0 6-6 6H6q-6 0-6-6Z")
	c.meadow()
}

func (c *canvas) meadow() { c.fill("#cdd6ae", "M0 138Q160 118 320 138v6q0 6-6 6H6q-6 0-6-6Z") }
