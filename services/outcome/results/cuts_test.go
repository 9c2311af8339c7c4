package results

import (
	"slices"
	"testing"

	"daka/services/domain/model"
	"daka/services/domain/scoring"
)

func TestCuts(t *testing.T) {
	t.Parallel()
	// Two have 30, five 20, and three 10.
	holders := map[int64]int64{30: 2, 20: 5, 10: 3}
	histogram := scoring.NewHistogram(holders)
	byRank := func(bound int64, ties model.TiePolicy) model.Tier {
		return model.Tier{Measure: model.ByRank, Bound: bound, Ties: ties}
	}
	for name, test := range map[string]struct {
		tiers           []model.Tier
		winners, places []int64
	}{
		"a cut between two scores":  {[]model.Tier{byRank(2, model.TiesDrawLots)}, []int64{2}, []int64{0}},
		"more places than students": {[]model.Tier{byRank(99, model.TiesDrawLots)}, []int64{10}, []int64{0}},
		"two draws in one tie": {
			[]model.Tier{byRank(3, model.TiesDrawLots), byRank(6, model.TiesDrawLots)}, []int64{3, 3}, []int64{1, 3},
		},
		"a tie that is taken already": {
			[]model.Tier{byRank(3, model.TiesIncludeAll), byRank(6, model.TiesDrawLots)}, []int64{7, 0}, []int64{1, 0},
		},
		"the losers of a draw": {
			[]model.Tier{byRank(3, model.TiesDrawLots), {Measure: model.ByScore, Bound: 20}}, []int64{3, 4}, []int64{1, 0},
		},
		"a threshold above those taken": {
			[]model.Tier{byRank(7, model.TiesIncludeAll), {Measure: model.ByScore, Bound: 25}}, []int64{7, 0}, []int64{0, 0},
		},
	} {
		t.Run(name, func(t *testing.T) {
			for i := range test.tiers {
				test.tiers[i].ID = int64(i + 1)
			}
			var cuts []Cut
			var taken int64
			for _, tier := range test.tiers {
				cuts = append(cuts, cutOf(tier, histogram, taken))
				taken = cuts[len(cuts)-1].reach
			}
			awarded := make([]int64, len(cuts)+1)
			for score, count := range holders {
				for lot := range count {
					placing := model.Placing{Rank: histogram.Rank(score), Score: score}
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
				t.Errorf("%v winners foreseen, %v awarded, %v places; want %v and %v", winners, awarded[1:], places, test.winners, test.places)
			}
		})
	}
}
