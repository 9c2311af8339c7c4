package report

import (
	"slices"
	"testing"

	"daka/services/domain/privacy"
)

func TestSmallGroupsArePooled(t *testing.T) {
	t.Parallel()
	for name, tc := range map[string]struct {
		sizes []int64
		want  [][]int64
	}{
		"large groups stay apart":           {sizes: []int64{10, 30}, want: [][]int64{{10}, {30}}},
		"a small group joins the next":      {sizes: []int64{9, 30, 10}, want: [][]int64{{9, 30}, {10}}},
		"a small last group joins the last": {sizes: []int64{10, 30, 9}, want: [][]int64{{10}, {30, 9}}},
		"small groups make up a pool":       {sizes: []int64{4, 6, 30}, want: [][]int64{{4, 6}, {30}}},
		"empty groups are dropped":          {sizes: []int64{0, 10}, want: [][]int64{{10}}},
		"too few in all give no pool":       {sizes: []int64{4, 5}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			got := pooled(tc.sizes, func(size int64) int64 { return size })
			if !slices.EqualFunc(got, tc.want, slices.Equal) {
				t.Errorf("got %v, want %v", got, tc.want)
			}
		})
	}
}

func TestCellsHideFewStudents(t *testing.T) {
	t.Parallel()
	of := privacy.Headcount
	some := of(20).Plus(of(4))
	for name, tc := range map[string]struct{ got, want Cell }{
		"nobody":                  {got: headcount(of(0)), want: Cell{Form: Count}},
		"nine students":           {got: headcount(of(9)), want: Cell{Form: Few}},
		"ten students":            {got: headcount(of(10)), want: Cell{Form: Count, Value: 10}},
		"a share of nine":         {got: percentOfStudents(of(9), of(40)), want: Cell{Form: Hidden}},
		"a share of ten":          {got: percentOfStudents(of(10), of(40)), want: Cell{Form: Percent, Value: 25}},
		"a share of an empty set": {got: percentOfStudents(of(0), of(0)), want: Cell{Form: Blank}},
		"an average of nine":      {got: average(of(18), of(9)), want: Cell{Form: Hidden}},
		"an average of ten":       {got: average(of(25), of(10)), want: Cell{Form: Average, Value: 2.5}},
		"twenty and a few":        {got: headcount(some), want: Cell{Form: Count, Value: 21, Spread: 8}},
		"their share":             {got: percentOfStudents(some, of(50)), want: Cell{Form: Percent, Value: 42, Spread: 16}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if tc.got != tc.want {
				t.Errorf("got %+v, want %+v", tc.got, tc.want)
			}
		})
	}
}
