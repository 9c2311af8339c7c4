package rankings

import (
	"slices"

	"daka/services/domain/model"
	"daka/services/domain/scoring"
)

// This file keeps privacy.Rule.LeftOutClasses off public pages. They still count for awards, in exports and within their school.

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

// LeavesOutFrom reports whether an award board has a class that is left out, with at least a score. A list of winners that reaches down to
// that score must show no ranks: those of the award would have a gap, and those of the public board would contradict the certificates.
func (o OverallBoards) LeavesOutFrom(on AwardBoard, score int64) bool {
	t, query := o.classes(), o.Query(on)
	return on.Ranks() && query.WaitsForMidnight() &&
		slices.ContainsFunc(t.ranking(query).groups, func(class entrant) bool { return class.Score >= score && t.leftOut()[class.ID] })
}

// leavesOut reports whether a placing is kept off public lists of winners. Judges' picks show no score, and so stay.
func (o OverallBoards) leavesOut(on AwardBoard, memberID int64) bool {
	return on.Ranks() && on.Kind.Unit() == Class && o.classes().leftOut()[memberID]
}
