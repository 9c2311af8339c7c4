package ledger

import (
	"slices"

	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/civil"
)

// Appended returns another record's entries as they follow a student's own, day by day. Each keeps its
// times, so the boards of an earlier moment count what they counted.
func Appended(own, others []model.Entry, studentID int64) []model.Entry {
	days := map[civil.Day][]model.Entry{}
	for _, entry := range own {
		days[entry.Day] = append(days[entry.Day], entry)
	}
	appended := slices.Clone(others)
	for i := range appended {
		entry, held := &appended[i], days[appended[i].Day]
		entry.StudentID, entry.Seq = studentID, entry.Seq+len(held)
		if entry.Kind == scoring.Void {
			entry.Voids += len(held)
		}
		if Once(held) == Already { // a child arrives once a day
			entry.Arrival = 0
		}
	}
	return appended
}
