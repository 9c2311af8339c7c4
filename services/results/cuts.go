package results

import (
	"daka/services/confirm"
	"daka/services/rankings"
	"daka/services/scoring"
	"daka/services/store"
)

// Cut is where a tier ends in one arena. Nobody wins more than one tier of an arena.
type Cut struct {
	store.Tier       // with Winners as things stand
	Score      int64 // the lowest that can win
	Above      int64 // how many stand higher
	Tied       int64 // how many hold Score
	// Contested says that the last rank falls inside a tie, of which only Places fit.
	Contested bool
	Places    int64
	Vacant    int64 // those of the Places that no higher tier takes
	Arena     rankings.Arena
	Query     rankings.Query // the arena's board
	reach     int64          // how many win this tier or a higher one
}

// ByLots reports whether the cut needs a draw.
func (c Cut) ByLots() bool { return c.Contested && c.Ties == store.DrawLots }

// Open reports whether staff have yet to decide on the cut's tie.
func (c Cut) Open() bool { return c.Contested && c.Ties == store.Undecided }

// cutsOf takes tiers in the store's order, and gives each a cut in every arena that it stands for.
func cutsOf(tiers []store.Tier, league rankings.Contest) (cuts []Cut) {
	taken := map[rankings.Arena]int64{}
	for _, tier := range tiers {
		for _, arena := range league.Each(rankings.ArenaOf(tier.Board)) {
			cut := cutOf(tier, league.Ladder(arena), taken[arena])
			cut.Arena, cut.Query, taken[arena] = arena, league.Query(arena), cut.reach
			cuts = append(cuts, cut)
		}
	}
	return cuts
}

// cutOf takes how many the higher tiers reach. An undecided tie counts as included.
func cutOf(tier store.Tier, ladder scoring.Ladder, taken int64) Cut {
	cut := Cut{Tier: tier, Score: tier.Bound}
	if tier.Measure == store.ByRank {
		cut.Score = ladder.ScoreAt(tier.Bound)
	}
	cut.Above, cut.reach = ladder.AtLeast(cut.Score+1), ladder.AtLeast(cut.Score)
	cut.Tied = cut.reach - cut.Above
	// If a higher tier has taken the whole tie, there is nothing left to decide.
	if tier.Measure == store.ByRank && cut.reach > tier.Bound && taken < cut.reach {
		cut.Contested, cut.Places, cut.Vacant = true, tier.Bound-cut.Above, tier.Bound-max(cut.Above, taken)
	}
	if cut.ByLots() {
		cut.reach = tier.Bound
	}
	cut.reach = max(cut.reach, taken)
	cut.Winners = cut.reach - taken
	return cut
}

// byArena files cuts under the Board of their placings.
func byArena(cuts []Cut) map[string][]Cut {
	filed := map[string][]Cut{}
	for _, cut := range cuts {
		filed[cut.Arena.String()] = append(filed[cut.Arena.String()], cut)
	}
	return filed
}

// tierOf takes the cuts of one arena, and returns the tier that a placing wins, or 0.
// Lot is its place in the draw among its equals, from 0.
func tierOf(cuts []Cut, placing store.Placing, lot int64) int64 {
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
