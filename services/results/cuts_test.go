package results

import (
	"slices"
	"testing"

	"daka/services/scoring"
	"daka/services/store"
)

func TestCuts(t *testing.T) {
	t.Parallel()
	// Two have 30, five 20, and three 10.
	holders := map[int64]int64{30: 2, 20: 5, 10: 3}
	ladder := scoring.NewLadder(holders)
	byRank := func(bound int64, ties store.Ties) store.Tier {
		return store.Tier{Measure: store.ByRank, Bound: bound, Ties: ties}
	}
	for name, test := range map[string]struct {
		tiers           []store.Tier
		winners, places []int64
	}{
		"a cut between two scores":    {[]store.Tier{byRank(2, store.DrawLots)}, []int64{2}, []int64{0}},
		"more places than students":   {[]store.Tier{byRank(99, store.DrawLots)}, []int64{10}, []int64{0}},
		"two draws in one tie":        {[]store.Tier{byRank(3, store.DrawLots), byRank(6, store.DrawLots)}, []int64{3, 3}, []int64{1, 3}},
		"a tie that is taken already": {[]store.Tier{byRank(3, store.IncludeAll), byRank(6, store.DrawLots)}, []int64{7, 0}, []int64{1, 0}},
		"the losers of a draw": {
			[]store.Tier{byRank(3, store.DrawLots), {Measure: store.ByScore, Bound: 20}}, []int64{3, 4}, []int64{1, 0},
		},
		"a threshold above those taken": {
			[]store.Tier{byRank(7, store.IncludeAll), {Measure: store.ByScore, Bound: 25}}, []int64{7, 0}, []int64{0, 0},
		},
	} {
		for i := range test.tiers {
			test.tiers[i].ID = int64(i + 1)
		}
		var cuts []Cut
		var taken int64
		for _, tier := range test.tiers {
			cuts = append(cuts, cutOf(tier, ladder, taken))
			taken = cuts[len(cuts)-1].reach
		}
		awarded := make([]int64, len(cuts)+1)
		for score, count := range holders {
			for lot := range count {
				placing := store.Placing{Rank: ladder.Rank(score), Score: score}
				if !inDraw(cuts, placing) {
					lot = 0
				}
				awarded[tierOf(cuts, placing, lot)]++
			}
		}
		var winners, places []int64
		for _, cut := range cuts {
			winners, places = append(winners, cut.Winners), append(places, cut.Vacant)
		}
		if !slices.Equal(winners, test.winners) || !slices.Equal(awarded[1:], test.winners) || !slices.Equal(places, test.places) {
			t.Errorf("%s: %v winners foreseen, %v awarded, %v places; want %v and %v",
				name, winners, awarded[1:], places, test.winners, test.places)
		}
	}
}
