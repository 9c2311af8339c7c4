package art

import "math"

// tree is a plum tree that gains a twig and a blossom each day. Once it is full, it moves to the hill and the next begins.
func tree(c *canvas, days int) {
	c.sun(270, 36)
	c.hills()
	grown, blossoms := rounds(days)
	for i := range grown {
		x, y := fromTheSides(i, 18, 17), 118+6*float64(i/2%2)
		c.line(ink, 2, "M%.0f %.0fv-14", x, y)
		c.flower(x, y-18, 5, 5)
	}
	if blossoms == 0 {
		c.line(green, 3, "M160 130v-20")
		c.fill(green, "M160 116q-20 0-20-16q18 0 20 16M160 111q0-20 24-20q-2 20-24 20")
		return
	}
	twigs := twigsOf(blossoms)
	for _, t := range twigs {
		c.line(ink, t.width, "M%.0f %.0fQ%.0f %.0f %.0f %.0f", t.fromX, t.fromY, (3*t.fromX+t.x)/4, (t.fromY+t.y)/2, t.x, t.y)
	}
	c.fill(green, "M152 132q-16-2-17-14q15 0 17 14M168 132q14-1 17-11q-14-1-17 11")
	for _, t := range twigs {
		c.flower(t.x, t.y, 6.5-2.7*float64(blossoms)/daysPerRound, 5)
	}
}

type twig struct{ fromX, fromY, x, y, angle, length, width float64 }

// twigsOf forks each twig in two, breadth first. The whole tree grows too, so that a young one isn't lost in its picture.
func twigsOf(count int) []twig {
	age := float64(count) / daysPerRound
	twigs := []twig{{fromX: 160, fromY: 132, x: 158, y: 94, length: 38, width: 4 + 6*age}}
	for i := 1; i < count; i++ {
		parent, side := twigs[(i-1)/2], float64(i%2*2-1)
		t := twig{fromX: parent.x, fromY: parent.y, width: max(1.4, parent.width*0.62)}
		t.angle, t.length = 0.86*parent.angle+side*(0.42+0.3*quirk(i)), parent.length*(0.72+0.14*quirk(i))
		t.x, t.y = t.fromX+1.55*t.length*math.Sin(t.angle), t.fromY-0.92*t.length*math.Cos(t.angle)
		twigs = append(twigs, t)
	}
	return twigs
}
