package views

import (
	"fmt"
	"testing"
)

func TestChartScaleEndsAtARoundNumber(t *testing.T) {
	t.Parallel()
	for highest, want := range map[int64]int64{0: 2, 1: 2, 3: 4, 17: 20, 25: 30, 100: 100, 154_321: 160_000} {
		t.Run(fmt.Sprint(highest), func(t *testing.T) {
			if got := (Chart{Bars: []Bar{{Value: highest}}}).top(); got != want {
				t.Errorf("got %d, want %d", got, want)
			}
		})
	}
}

func TestChartOfAYearKeepsSmallBarsVisible(t *testing.T) {
	t.Parallel()
	counts := make([]int64, 366)
	counts[0], counts[365] = 200_000, 1
	chart := Chart{Bars: English.DayBars(0, counts)}
	for index, want := range map[int]string{0: "100.000%", 1: "0.000%", 365: "1.000%"} {
		if got := chart.box(index, chart.top())["height"]; got != want {
			t.Errorf("bar %d is %v high, want %s", index, got, want)
		}
	}
}
