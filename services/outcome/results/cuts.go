package results

import (
	"daka/services/boards/rankings"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/confirm"
)

// Cut is where a tier ends in one arena. Nobody wins more than one tier of an arena.
type Cut struct {
	model.Tier       // with Winners as things stand
	Score      int64 // the lowest that can win
	Above      int64 // how many stand higher
	Tied       int64 // how many hold Score
	// Contested says that the last rank falls inside a tie, of which only Places fit.
	Contested  bool
	Places     int64
	Vacant     int64 // those of the Places that no higher tier takes
	AwardBoard rankings.AwardBoard
	Query      rankings.Query // the arena's board
	reach      int64          // how many win this tier or a higher one
}

// ByLots reports whether the cut needs a draw.
func (c Cut) ByLots() bool { return c.Contested && c.Ties == model.TiesDrawLots }

// Open reports whether staff have yet to decide on the cut's tie.
func (c Cut) Open() bool { return c.Contested && c.Ties == model.TiesUndecided }

// cutsOf takes tiers in the store's order, and gives each a cut in every arena that it stands for.
func cutsOf(tiers []model.Tier, league rankings.EligibleBoards) (cuts []Cut) {
	taken := map[rankings.AwardBoard]int64{}
	for _, tier := range tiers {
		for _, awardBoard := range league.Each(rankings.ParseAwardBoard(tier.Board)) {
			cut := cutOf(tier, league.Histogram(awardBoard), taken[awardBoard])
			cut.AwardBoard, cut.Query, taken[awardBoard] = awardBoard, league.Query(awardBoard), cut.reach
			cuts = append(cuts, cut)
		}
	}
	return cuts
}

// cutOf takes how many the higher tiers reach. An undecided tie counts as included.
func cutOf(tier model.Tier, histogram scoring.Histogram, taken int64) Cut {
	cut := Cut{Tier: tier, Score: tier.Bound}
	if tier.Measure == model.ByRank {
		cut.Score = histogram.ScoreAt(tier.Bound)
	}
	cut.Above, cut.reach = histogram.AtLeast(cut.Score+1), histogram.AtLeast(cut.Score)
	cut.Tied = cut.reach - cut.Above
	// If a higher tier has taken the whole tie, there is nothing left to decide.
	if tier.Measure == model.ByRank && cut.reach > tier.Bound && taken < cut.reach {
		cut.Contested, cut.Places, cut.Vacant = true, tier.Bound-cut.Above, tier.Bound-max(cut.Above, taken)
	}
	if cut.ByLots() {
		cut.reach = tier.Bound
	}
	cut.reach = max(cut.reach, taken)
	cut.Winners = cut.reach - taken
	return cut
}

// byAwardBoard files cuts under the Board of their placings.
func byAwardBoard(cuts []Cut) map[string][]Cut {
	filed := map[string][]Cut{}
	for _, cut := range cuts {
		filed[cut.AwardBoard.String()] = append(filed[cut.AwardBoard.String()], cut)
	}
	return filed
}

// tierOf takes the cuts of one arena, and returns the tier that a placing wins, or 0.
// Lot is its place in the draw among its equals, from 0.
func tierOf(cuts []Cut, placing model.Placing, lot int64) int64 {
	for _, cut := range cuts {
		if placing.Rank > 0 && placing.Rank+lot <= cut.reach {
			return cut.ID
		}
	}
	return 0
}

// digest stands for all that staff see of the awards, so that they confirm what they saw.
// The campaign's revision stands for corrections that leave the counts as they were.
func digest(cuts []Cut, finishers, revision int64) confirm.Digest {
	return confirm.DigestOf(cuts, finishers, revision)
}
