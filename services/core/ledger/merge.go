package ledger

import (
	"slices"

	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/civil"
)

// Appended renumbers a merged record's entries (others) to follow the student's own on each day. The entries keep their
// times, so boards with an earlier cut-off still count the same ones.
func Appended(own, others []model.Entry, studentID int64) []model.Entry {
	days := map[civil.Day][]model.Entry{}
	for _, entry := range own {
		days[entry.Day] = append(days[entry.Day], entry)
	}
	appended := slices.Clone(others)
	for i := range appended {
		entry := &appended[i]
		held := days[entry.Day]
		entry.StudentID = studentID
		entry.Seq += len(held)
		if entry.Kind == scoring.Void {
			entry.Voids += len(held)
		}
		if Once(held) == Already { // a child arrives once a day
			entry.Arrival = 0
		}
	}
	return appended
}
