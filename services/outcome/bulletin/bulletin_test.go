package bulletin

import (
	"slices"
	"testing"

	"daka/services/boards/rankings"
)

func TestMilestones(t *testing.T) {
	t.Parallel()
	for name, tc := range map[string]struct{ count, want int64 }{
		"below the first":  {count: 99, want: 0},
		"exactly one":      {count: 100, want: 100},
		"between two":      {count: 4_999, want: 2_000},
		"below a million":  {count: 999_999, want: 500_000},
		"several millions": {count: 3_400_000, want: 3_000_000},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if got := roundBelow(tc.count); got != tc.want {
				t.Errorf("got %d, want %d", got, tc.want)
			}
		})
	}
}

func TestWhoIsNamedAsLeading(t *testing.T) {
	t.Parallel()
	for name, tc := range map[string]struct {
		credits     []int64 // of the schools A, B, C and so on
		wantLeaders int
		wantNamed   string
	}{
		"nobody if all are equal":       {credits: []int64{5, 5, 5}},
		"nobody in the lower half":      {credits: []int64{1, 4, 3, 2}, wantLeaders: 1, wantNamed: "BC"},
		"at most three":                 {credits: []int64{8, 7, 6, 5, 4, 3, 2, 1}, wantLeaders: 1, wantNamed: "ABC"},
		"no part of a tie of followers": {credits: []int64{9, 5, 5, 5, 1, 1}, wantLeaders: 1, wantNamed: "A"},
		"three of many leaders":         {credits: []int64{9, 9, 9, 9, 1}, wantLeaders: 4, wantNamed: "ABC"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var schools []rankings.GroupResult
			for i, credits := range tc.credits {
				school := rankings.GroupResult{School: string(rune('A' + i))}
				school.Credits = credits
				schools = append(schools, school)
			}
			honour := leading(TopSchools, schools, func(school rankings.GroupResult) int64 { return school.Credits })
			named := ""
			for _, mention := range slices.Concat(honour.First, honour.Next) {
				named += mention.School
			}
			if honour.Count != tc.wantLeaders || named != tc.wantNamed {
				t.Errorf("got %d leaders and named %q, want %d and %q", honour.Count, named, tc.wantLeaders, tc.wantNamed)
			}
		})
	}
}
