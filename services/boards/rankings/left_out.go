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

// LeavesOut reports whether an award board's public lists lack a class that may be among its winners.
func (o OverallBoards) LeavesOut(on AwardBoard) bool {
	return on.Ranks() && o.classes().leavesOut(o.Query(on))
}

// asShown drops the classes that are left out from an award board's rows, and gives the rest the ranks of its public board.
func (o OverallBoards) asShown(on AwardBoard, rows []Row) []Row {
	if !o.LeavesOut(on) {
		return rows
	}
	t := o.classes()
	histogram := t.shownRanking(o.Query(on)).histogram
	rows = slices.DeleteFunc(rows, func(row Row) bool { return t.leftOut()[row.ID] })
	for i, row := range rows {
		rows[i].Rank = histogram.Rank(row.Score)
	}
	return rows
}
