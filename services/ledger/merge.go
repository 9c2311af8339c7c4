package ledger

import (
	"slices"

	"daka/services/scoring"
	"daka/services/store"
)

// Appended returns another record's entries as they follow a student's own, day by day. Each keeps its
// times, so the boards of an earlier moment count what they counted.
func Appended(own, others []store.Entry, studentID int64) []store.Entry {
	days := map[scoring.Day][]store.Entry{}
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
