package precompute

import (
	"context"
	"fmt"
	"iter"
	"slices"

	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/civil"
	"daka/services/storage/store"
)

const childrenAtOnce = 250

// School is one school with its students. The disqualified are left out.
type School struct {
	model.School
	Classes  model.Classes
	Children iter.Seq[Child] // in the order that they were added
}

// Child is a student with their ledger.
type Child struct {
	model.Student
	CountsFrom civil.Day // the day from which they count as enrolled, or 0
	Entries    []model.Entry
	Readings   []model.Reading // if the subject asks for them
}

// Checkins yields the earliest attempt that isn't voided on each checked-in day. A copied attempt gets its original's
// source. A granted day is no check-in.
func (c Child) Checkins(rules scoring.Rules) iter.Seq[model.Entry] {
	return func(yield func(model.Entry) bool) {
		for rest := c.Entries; len(rest) > 0; {
			count := 1
			for count < len(rest) && rest[count].Day == rest[0].Day {
				count++
			}
			if first, found := earliest(rest[:count]); found && rules.Includes(first.Day) && !yield(first) {
				return
			}
			rest = rest[count:]
		}
	}
}

func earliest(day []model.Entry) (first model.Entry, found bool) {
	if len(day) == 1 {
		return day[0], day[0].Kind == scoring.Attempt && !day[0].IsGrant()
	}
	voids := model.VoidEntries(day)
	for _, entry := range day {
		if entry.Kind == scoring.Attempt && !entry.IsGrant() && !entry.VoidedIn(voids) && (!found || entry.MadeAt < first.MadeAt) {
			first, found = entry, true
		}
	}
	first.Source = first.Origin(day)
	return first, found
}

// Walk visits each of a campaign's schools.
type Walk func(visit func(School)) error

// walk holds no transaction open, so that SQLite's log can be emptied meanwhile.
func walk(ctx context.Context, q store.Queries, campaignID int64, withReadings bool) Walk {
	return func(visit func(School)) error {
		schools, err := q.Schools(ctx, campaignID)
		if err != nil {
			return fmt.Errorf("loading schools: %w", err)
		}
		for _, school := range schools {
			students, err := q.StudentsOfSchool(ctx, school.ID)
			if err != nil {
				return fmt.Errorf("loading students: %w", err)
			}
			classes, err := q.Classes(ctx, school.ID)
			if err != nil {
				return fmt.Errorf("loading classes: %w", err)
			}
			students = slices.DeleteFunc(students, func(student model.Student) bool { return student.Disqualified })
			var childrenErr error // an iterator can't return it
			children := func(yield func(Child) bool) { childrenErr = eachChild(ctx, q, students, withReadings, yield) }
			visit(School{School: school, Classes: classes, Children: children})
			if childrenErr != nil {
				return childrenErr
			}
		}
		return nil
	}
}

func eachChild(ctx context.Context, q store.Queries, students []model.Student, withReadings bool, yield func(Child) bool) error {
	for some := range slices.Chunk(students, childrenAtOnce) {
		ids := make([]int64, len(some))
		for i, student := range some {
			ids[i] = student.ID
		}
		entries, err := q.TimedEntries(ctx, ids)
		if err != nil {
			return fmt.Errorf("loading entries: %w", err)
		}
		countsFrom, err := q.CountsFrom(ctx, ids)
		if err != nil {
			return fmt.Errorf("loading the days of enrolment: %w", err)
		}
		var readings map[int64][]model.Reading
		if withReadings {
			if readings, err = q.Readings(ctx, ids); err != nil {
				return fmt.Errorf("loading readings: %w", err)
			}
		}
		for _, student := range some {
			if !yield(Child{Student: student, CountsFrom: countsFrom[student.ID], Entries: entries[student.ID], Readings: readings[student.ID]}) {
				return nil
			}
		}
	}
	return nil
}
