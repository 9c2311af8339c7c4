package checkinfile

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"daka/services/core/bulk"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/civil"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

// newAttempts drops the attempts that are already stored or repeated, and sorts the rest by student and time.
// It refuses attempts that would take a day over model.MaxDailyAttempts.
func newAttempts(ctx context.Context, q store.Queries, entries []model.Entry) ([]model.Entry, error) {
	const studentsPerBatch = 200
	inFile := model.EntriesByStudent(entries)
	var unknown []model.Entry
	var problems problem.List
	for ids := range slices.Chunk(slices.Sorted(maps.Keys(inFile)), studentsPerBatch) {
		ledgers, err := q.Entries(ctx, ids...)
		if err != nil {
			return nil, fmt.Errorf("loading the stored entries: %w", err)
		}
		stored := model.EntriesByStudent(ledgers)
		for _, id := range ids {
			added := withoutKnown(inFile[id], stored[id])
			unknown = append(unknown, added...)
			day, overfull := overfullDay(added, stored[id])
			if !overfull {
				continue
			}
			student, err := q.Student(ctx, id)
			if err != nil {
				return nil, fmt.Errorf("loading a student: %w", err)
			}
			problems.Add(problem.New(problem.Invalid, "checkins_too_many",
				"Name", student.Name, "School", student.School+" "+student.Class, "Date", day.String(), "Max", model.MaxDailyAttempts))
		}
	}
	return unknown, problems.Err()
}

// compareAttempts orders one student's attempts. It finds two equal if bulk.SameAttempt does.
func compareAttempts(a, b model.Entry) int {
	return cmp.Or(cmp.Compare(a.MadeAt/1000, b.MadeAt/1000), cmp.Compare(a.Score, b.Score))
}

// withoutKnown sorts one student's attempts, and drops those that are repeated or stored.
func withoutKnown(attempts, stored []model.Entry) []model.Entry {
	known := slices.DeleteFunc(slices.Clone(stored), func(entry model.Entry) bool { return entry.Kind != scoring.Attempt })
	slices.SortFunc(known, compareAttempts)
	slices.SortFunc(attempts, compareAttempts)
	return slices.DeleteFunc(slices.CompactFunc(attempts, bulk.SameAttempt), func(attempt model.Entry) bool {
		_, found := slices.BinarySearchFunc(known, attempt, compareAttempts)
		return found
	})
}

// overfullDay returns the first day that one student's added attempts take over model.MaxDailyAttempts.
func overfullDay(added, stored []model.Entry) (civil.Day, bool) {
	imported := map[civil.Day]int{}
	for _, entry := range stored {
		if entry.Source == model.FromImport {
			imported[entry.Day]++
		}
	}
	for _, attempt := range added {
		imported[attempt.Day]++
		if imported[attempt.Day] > model.MaxDailyAttempts {
			return attempt.Day, true
		}
	}
	return 0, false
}
