package views

import (
	"cmp"
	"strconv"

	"daka/services/platform/civil"
)

// labelledBars is how many labels fit side by side on a phone.
const labelledBars = 4

// Chart is a row of bars, which BarChart draws.
type Chart struct {
	Title                    string // for screen readers; the page gives the visible heading
	LabelHeader, ValueHeader string // of the table's columns
	Bars                     []Bar
}

// Bar is one count in a chart.
type Bar struct {
	Label string
	Value int64
	Link  string // where the bar's row in the table leads, if anywhere
	Text  string // in place of the value, if that may not be shown
}

func (b Bar) text() string { return cmp.Or(b.Text, Number(b.Value)) }

// DayBars returns a bar for each count, starting at the day first.
func (l *Locale) DayBars(first civil.Day, counts []int64) []Bar {
	bars := make([]Bar, len(counts))
	for i, count := range counts {
		bars[i] = Bar{Label: l.ShortDate(first + civil.Day(i)), Value: count}
	}
	return bars
}

// top returns the top of the chart's axis: the smallest round, even number that no bar exceeds.
func (c Chart) top() int64 {
	var highest int64
	for _, bar := range c.Bars {
		highest = max(highest, bar.Value)
	}
	for scale := int64(1); ; scale *= 10 {
		for _, step := range []int64{2, 3, 4, 6, 8, 10, 12, 16} {
			if top := step * scale; top >= highest && top%2 == 0 {
				return top
			}
		}
	}
}

// marks returns the labels under the bars: all if they fit, and otherwise the first, middle and last.
func (c Chart) marks() []Bar {
	if len(c.Bars) <= labelledBars {
		return c.Bars
	}
	return []Bar{c.Bars[0], c.Bars[len(c.Bars)/2], c.Bars[len(c.Bars)-1]}
}

// box places a bar in percent, so that the chart fills any width while its text keeps its size.
func (c Chart) box(index int, top int64) map[string]any {
	const widest, lowest, gapsUpTo = 12, 1, 92
	slot := 100 / float64(len(c.Bars))
	width := slot // gaps narrower than a pixel would only shimmer
	if len(c.Bars) <= gapsUpTo {
		width = min(0.76*slot, widest)
	}
	height := 100 * float64(c.Bars[index].Value) / float64(top)
	if height > 0 {
		height = max(height, lowest) // so that a small count never looks like zero
	}
	percent := func(value float64) string { return strconv.FormatFloat(value, 'f', 3, 64) + "%" }
	return map[string]any{
		"x": percent((float64(index)+0.5)*slot - width/2), "width": percent(width),
		"y": percent(100 - height), "height": percent(height),
	}
}
