package results

import (
	"cmp"

	"daka/services/boards/rankings"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/confirm"
)

// Cut is where a tier ends on one award board. Nobody wins more than one tier of an award board.
type Cut struct {
	model.Tier       // with Winners as currently computed
	Score      int64 // the lowest score that can win
	Above      int64 // how many have a higher score
	Tied       int64 // how many have exactly Score
	// Contested means that the tier's last rank falls inside a tie, of which only Places can win.
	Contested  bool
	Places     int64
	Vacant     int64 // the Places that no higher tier takes
	AwardBoard rankings.AwardBoard
	Query      rankings.Query // selects the public board that matches AwardBoard
	reach      int64          // how many win this tier or a higher one
}

// ByLots reports whether the cut needs a draw.
func (c Cut) ByLots() bool { return c.Contested && c.Ties == model.TiesDrawLots }

// Open reports whether staff have yet to decide on the cut's tie.
func (c Cut) Open() bool { return c.Contested && c.Ties == model.TiesUndecided }

// Within returns the cut's district or division, or nothing for the city.
func (c Cut) Within() string { return cmp.Or(c.Query.District, c.Query.Division) }

// unrankedCuts returns a cut for each tier by days or by judges, given the number of winners by tier.
func unrankedCuts(tiers []model.Tier, winners map[int64]int64) (cuts []Cut) {
	for _, tier := range tiers {
		if awardBoard := rankings.AwardBoardOf(tier); !awardBoard.Ranks() {
			tier.Winners = winners[tier.ID]
			cuts = append(cuts, Cut{Tier: tier, AwardBoard: awardBoard, Query: rankings.Query{Kind: awardBoard.Kind}})
		}
	}
	return cuts
}

// cutsOf returns the cut of each tier by rank or score, on every award board that the tier applies to. The tiers must be in the store's
// order, highest first.
func cutsOf(tiers []model.Tier, boards rankings.EligibleBoards) (cuts []Cut) {
	taken := map[rankings.AwardBoard]int64{}
	for _, tier := range tiers {
		if !rankings.AwardBoardOf(tier).Ranks() {
			continue
		}
		for _, awardBoard := range boards.Each(rankings.ParseAwardBoard(tier.Board)) {
			cut := cutOf(tier, boards.Histogram(awardBoard), taken[awardBoard])
			cut.AwardBoard = awardBoard
			cut.Query = boards.Query(awardBoard)
			taken[awardBoard] = cut.reach
			cuts = append(cuts, cut)
		}
	}
	return cuts
}

// cutOf computes a tier's cut, given that higher tiers have taken that many winners. An undecided tie counts as included.
func cutOf(tier model.Tier, histogram scoring.Histogram, taken int64) Cut {
	cut := Cut{Tier: tier, Score: tier.Bound}
	if tier.Measure == model.ByRank {
		cut.Score = histogram.ScoreAt(tier.Bound)
	}
	cut.Above = histogram.AtLeast(cut.Score + 1)
	cut.reach = histogram.AtLeast(cut.Score)
	cut.Tied = cut.reach - cut.Above
	// If a higher tier has taken the whole tie, there is nothing left to decide.
	if tier.Measure == model.ByRank && cut.reach > tier.Bound && taken < cut.reach {
		cut.Contested = true
		cut.Places = tier.Bound - cut.Above
		cut.Vacant = tier.Bound - max(cut.Above, taken)
	}
	if cut.ByLots() {
		cut.reach = tier.Bound
	}
	cut.reach = max(cut.reach, taken)
	cut.Winners = cut.reach - taken
	return cut
}

// byAwardBoard groups cuts by their award board's name, which is also Placing.Board.
func byAwardBoard(cuts []Cut) map[string][]Cut {
	filed := map[string][]Cut{}
	for _, cut := range cuts {
		filed[cut.AwardBoard.String()] = append(filed[cut.AwardBoard.String()], cut)
	}
	return filed
}

// tierOf returns the ID of the tier that a placing wins among one award board's cuts, or 0.
// lot is the placing's position within its tie in the draw, from 0.
func tierOf(cuts []Cut, placing model.Placing, lot int64) int64 {
	for _, cut := range cuts {
		if placing.Rank > 0 && placing.Rank+lot <= cut.reach {
			return cut.ID
		}
	}
	return 0
}

// digest covers everything that staff see of the awards, so that they confirm what they saw.
// The campaign's revision covers corrections that leave the counts unchanged.
func digest(cuts []Cut, finishers, revision int64) confirm.Digest {
	return confirm.DigestOf(cuts, finishers, revision)
}
