package art

import (
	"fmt"
	"math"
	"strings"

	"daka/services/domain/model"
	"daka/services/platform/paths"
)

// Picture names a growing picture.
type Picture string

// OfLook returns a child's own picture in a campaign's look. Its stage is a number of days.
func OfLook(look model.Look) Picture { return Picture(look) }

// The pictures of shared goals. Their stage is a percentage.
const (
	Lanterns Picture = "lanterns"
	Garden   Picture = "garden"
	Skyline  Picture = "skyline"
)

// The size of every growing picture.
const (
	Width  = 320
	Height = 150
)

const (
	ink   = "#211c17"
	paper = "#fbf3df"
	faint = "#e3d8c0"
	gold  = "#e9b23c"
	green = "#5f8f68"
	slate = "#3f5b6b"
	// edition changes with the drawings, since browsers keep them for good.
	edition = "1"
)

var pictures = map[Picture]struct {
	lastStage int
	draw      func(c *canvas, stage int)
}{
	OfLook(model.PlumTree):     {lastStage: 366, draw: tree},
	OfLook(model.BookMountain): {lastStage: 366, draw: mountain},
	OfLook(model.KoiPond):      {lastStage: 366, draw: koi},
	OfLook(model.Kites):        {lastStage: 366, draw: kites},
	Lanterns:                   {lastStage: 100, draw: lanterns},
	Garden:                     {lastStage: 100, draw: garden},
	Skyline:                    {lastStage: 100, draw: skyline},
}

// URL returns the address of a picture at a stage.
func (p Picture) URL(accent string, stage int) string {
	return paths.WithQuery(paths.Art(accent, string(p), stage), "v", edition)
}

// Shapes returns what a picture has at a stage, in the current colour. It is empty if there is no such picture or stage.
func (p Picture) Shapes(stage int) string {
	picture, known := pictures[p]
	if !known || stage < 0 || stage > picture.lastStage {
		return ""
	}
	var c canvas
	c.add(`<rect width="%d" height="%d" rx="6" fill="%s"/><g stroke-linecap="round" stroke-linejoin="round">`, Width, Height, paper)
	picture.draw(&c, stage)
	return c.String() + "</g>"
}

// Document wraps a picture's shapes as a file.
func Document(accent, shapes string) []byte {
	return fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" color="#%s">%s</svg>`, Width, Height, accent, shapes)
}

type canvas struct{ strings.Builder }

func (c *canvas) add(format string, args ...any) { fmt.Fprintf(c, format, args...) }

func (c *canvas) fill(colour, path string, args ...any) {
	c.add(`<path fill="%s" d="%s"/>`, colour, fmt.Sprintf(path, args...))
}

func (c *canvas) line(colour string, width float64, path string, args ...any) {
	c.add(`<path fill="none" stroke="%s" stroke-width="%.1f" d="%s"/>`, colour, width, fmt.Sprintf(path, args...))
}

// place moves, turns by degrees and scales what draw puts around the origin.
func (c *canvas) place(x, y, turn, scale float64, draw func()) {
	c.add(`<g transform="translate(%.1f %.1f) rotate(%.0f) scale(%.2f)">`, x, y, turn, scale)
	draw()
	c.add(`</g>`)
}

// flower has round petals around a golden heart.
func (c *canvas) flower(x, y, size float64, petals int) {
	var path strings.Builder
	for i := range petals {
		across, up := math.Sincos(2*math.Pi*float64(i)/float64(petals) + x)
		fmt.Fprintf(&path, "M%.1f %.1fh.1", x+size*across, y+size*up)
	}
	c.line("currentColor", 7*size/float64(petals), "%s", path.String())
	c.line(gold, size*1.1, "M%.1f %.1fh.1", x, y)
}

// reached returns how many of the parts a percentage fills. The last part is filled only at 100%.
func reached(percent, parts int) int {
	if percent == 100 {
		return parts
	}
	return min(parts-1, (percent*parts+99)/100)
}

func (c *canvas) fireworks(percent int) {
	for i := 0; i < 3 && percent == 100; i++ {
		x, y := 50+110*float64(i), 20+4*float64(i%2)
		for ray := range 10 {
			across, up := math.Sincos(math.Pi * float64(ray) / 5)
			c.line([]string{gold, "currentColor"}[ray%2], 2, "M%.0f %.0fl%.0f %.0f", x+6*across, y+6*up, 8*across, 8*up)
		}
	}
}
