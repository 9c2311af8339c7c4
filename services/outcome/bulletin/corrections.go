package bulletin

import (
	"maps"

	"daka/services/boards/rankings"
	"daka/services/platform/confirm"
)

// Correction is one difference between two editions. It names no school or class.
type Correction struct {
	What     string // the end of its message's key
	From, To int64  // equal unless it is of one figure
}

// figureChanges lists what differs between two bulletins of one period, apart from an editor's words.
func figureChanges(before, after Bulletin) (list []Correction) {
	count := func(what string, from, to int64) {
		if from != to {
			list = append(list, Correction{What: what, From: from, To: to})
		}
	}
	part := func(what string, from, to any) {
		if jsonOf(from) != jsonOf(to) {
			list = append(list, Correction{What: what})
		}
	}
	count("students", before.Students, after.Students)
	count("schools", int64(before.Schools), int64(after.Schools))
	if after.First != after.Last { // a day has as many check-ins as students
		count("checkins", before.Checkins, after.Checkins)
	}
	count("granted", before.GrantedDays, after.GrantedDays)
	count("total", before.Total, after.Total)
	part("comparison", []any{before.Change, before.Record}, []any{after.Change, after.Record})
	part("goal", before.Goal, after.Goal)
	part("school_honours", before.honoursOfUnit(rankings.School), after.honoursOfUnit(rankings.School))
	part("class_honours", before.honoursOfUnit(rankings.Class), after.honoursOfUnit(rankings.Class))
	part("question", before.Question, after.Question)
	part("calendar", []any{before.Number, before.Last, before.Excused, before.Closing},
		[]any{after.Number, after.Last, after.Excused, after.Closing})
	if len(list) == 0 {
		part("trend", before.Trend, after.Trend)
	}
	return list
}

// corrections is figureChanges, with any change of an editor's words.
func corrections(before, after Bulletin) []Correction {
	list := figureChanges(before, after)
	if !maps.Equal(before.Words.Parts, after.Words.Parts) {
		list = append(list, Correction{What: "words"})
	}
	return list
}

// ownFigures is a digest of what happened in the period itself. It leaves out the running totals, which a make-up of any earlier
// day moves.
func (b Bulletin) ownFigures() string {
	return string(confirm.DigestOf(jsonOf([]any{b.Excused, b.Students, b.Schools, b.Checkins, b.GrantedDays, b.Honours, b.Question})))
}
