package rankings

import (
	"slices"

	"daka/services/domain/model"
	"daka/services/domain/scoring"
)

// This file keeps privacy.Rule.LeftOutClasses off public boards. They still count for awards, in exports and within their school.

// findLeftOut goes by the sizes that the table counts, so that no class leaves a board just as one child's row changes.
func (t *table) findLeftOut() map[int64]bool {
	var classes []model.ClassSize
	for _, ofSchool := range t.directory.classesOf {
		for _, class := range ofSchool {
			class.Enrolled = t.classSize(class.ID).students
			classes = append(classes, class)
		}
	}
	return t.directory.rule.LeftOutClasses(classes)
}

// leavesOut reports whether a query's public board covers a class that it doesn't list.
func (t *table) leavesOut(query Query) bool {
	return query.WaitsForMidnight() && len(t.leftOut()) > 0 &&
		slices.ContainsFunc(t.entrants(query), func(class entrant) bool { return t.leftOut()[class.ID] })
}

// shownRanking is ranking as the query's reader sees it. The ranks close up, since a gap would place a class between two known scores.
func (t *table) shownRanking(query Query) ranking {
	if !query.WaitsForMidnight() || len(t.leftOut()) == 0 {
		return t.ranking(query)
	}
	query.Period = scoring.Period{}
	return memoize(&t.shownRankings, query, func(query Query) ranking {
		return rankingOf(slices.DeleteFunc(slices.Clone(t.ranking(query).groups), func(class entrant) bool { return t.leftOut()[class.ID] }))
	})
}

// HidesScores reports whether a public list of winners must show no ranks, scores or order, since a class that is left out is among
// or above them. The award's ranks would place it between two known scores, and the public board's would contradict the certificates.
func (o OverallBoards) HidesScores(on AwardBoard, winners []model.Placing) bool {
	t, query := o.classes(), o.Query(on)
	if !on.Ranks() || !query.WaitsForMidnight() {
		return false
	}
	above := func(class entrant) bool { return class.Score >= winners[len(winners)-1].Score && t.leftOut()[class.ID] }
	among := func(p model.Placing) bool { return t.leftOut()[p.MemberID] }
	return slices.ContainsFunc(winners, among) || slices.ContainsFunc(t.ranking(query).groups, above)
}
