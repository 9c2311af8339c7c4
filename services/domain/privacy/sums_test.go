package privacy

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func written(ranges ...Range) string {
	var texts []string
	for _, r := range ranges {
		if r.Exact() {
			texts = append(texts, fmt.Sprint(r.Low))
		} else {
			texts = append(texts, fmt.Sprint(r.Low, "-", r.High))
		}
	}
	return strings.Join(texts, " ")
}

func TestCoverLeavesMoreThanOneWayToMakeTheTotal(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		counts []int64
		from   int
		want   string
	}{
		{counts: []int64{30, 0, 12}, want: "30 0 12 = 42"},
		{counts: []int64{30, 4, 12}, want: "30 1-9 10-15 = 46"},
		{counts: []int64{30, 6, 5}, want: "30 1-9 1-9 = 41"},
		{counts: []int64{30, 1, 1}, want: "14-30 1-9 1-9 = 32"},
		{counts: []int64{30, 9, 9}, want: "30-40 1-9 1-9 = 48"},
		{counts: []int64{30, 1, 10}, want: "10-30 1-9 10-30 = 41"},
		{counts: []int64{1, 10}, want: "1-9 10-11 = 11-12"},
		{counts: []int64{9, 40}, want: "1-9 39-40 = 48-49"},
		{counts: []int64{30, 4}, from: 1, want: "30 1-9 = 31-39"},
		{counts: []int64{3, 4}, want: "1-9 1-9 = 2-9"},
	} {
		parts, total := Cover(test.counts, slices.Repeat([]int64{40}, len(test.counts)), test.from)
		if got := written(parts...) + " = " + written(total); got != test.want {
			t.Errorf("%v from %d: got %s, want %s", test.counts, test.from, got, test.want)
		}
	}
}

func TestASumIsExactOnlyIfItGivesNoSchoolAway(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		pooling Pooling
		schools []int64
		want    string
	}{
		"nothing hidden":            {pooling: Students, schools: []int64{20, 0, 30}, want: "50"},
		"one school hidden":         {pooling: Students, schools: []int64{20, 4}, want: "21-29"},
		"three schools hidden":      {pooling: Students, schools: []int64{20, 4, 5, 6}, want: "35"},
		"three that are few in all": {pooling: Students, schools: []int64{20, 1, 2, 3}, want: "23-29"},
		"three nines":               {pooling: Students, schools: []int64{9, 9, 9}, want: "26-27"},
		"ten ones":                  {pooling: Students, schools: slices.Repeat([]int64{1}, 10), want: "10-11"},
		"three parts":               {pooling: Parts, schools: []int64{4, 5, 6}, want: "3-27"},
		"forty parts":               {pooling: Parts, schools: slices.Repeat([]int64{2}, 40), want: "40-80"},
		"forty nines":               {pooling: Parts, schools: slices.Repeat([]int64{9}, 40), want: "280-360"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var schools []Range
			for _, students := range test.schools {
				schools = append(schools, Headcount(students))
			}
			if got := written(test.pooling.Sum(schools)); got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}
