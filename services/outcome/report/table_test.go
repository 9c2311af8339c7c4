package report

import (
	"slices"
	"testing"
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
	for name, tc := range map[string]struct{ got, want Cell }{
		"nobody":                  {got: headcount(0), want: Cell{Form: Count}},
		"nine students":           {got: headcount(9), want: Cell{Form: Few}},
		"ten students":            {got: headcount(10), want: Cell{Form: Count, Value: 10}},
		"a share of nine":         {got: percentOfStudents(9, 40), want: Cell{Form: Hidden}},
		"a share of ten":          {got: percentOfStudents(10, 40), want: Cell{Form: Percent, Value: 25}},
		"a share of an empty set": {got: percentOfStudents(0, 0), want: Cell{Form: Blank}},
		"an average of nine":      {got: average(18, 9), want: Cell{Form: Hidden}},
		"an average of ten":       {got: average(25, 10), want: Cell{Form: Average, Value: 2.5}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if tc.got != tc.want {
				t.Errorf("got %+v, want %+v", tc.got, tc.want)
			}
		})
	}
}
