package precompute

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"slices"

	"daka/services/domain/model"
	"daka/services/domain/scoring"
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
	Entries  []model.Entry
	Readings []model.Reading // if the subject asks for them
}

// Checkins yields, for each day that is checked in, the earliest attempt that stands, with the source that it first came from.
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
		return day[0], day[0].Kind == scoring.Attempt
	}
	voids := model.VoidEntries(day)
	for _, entry := range day {
		if entry.Kind == scoring.Attempt && !entry.VoidedIn(voids) && (!found || entry.MadeAt < first.MadeAt) {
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
		for i := 0; i < len(schools) && err == nil; i++ {
			students, studentsErr := q.StudentsOfSchool(ctx, schools[i].ID)
			classes, classesErr := q.Classes(ctx, schools[i].ID)
			if err := errors.Join(studentsErr, classesErr); err != nil {
				return err
			}
			students = slices.DeleteFunc(students, func(student model.Student) bool { return student.Disqualified })
			visit(School{
				School: schools[i], Classes: classes, Children: func(yield func(Child) bool) { err = eachChild(ctx, q, students, withReadings, yield) },
			})
		}
		return err
	}
}

func eachChild(ctx context.Context, q store.Queries, students []model.Student, withReadings bool, yield func(Child) bool) error {
	for some := range slices.Chunk(students, childrenAtOnce) {
		ids := make([]int64, len(some))
		for i, student := range some {
			ids[i] = student.ID
		}
		var readings map[int64][]model.Reading
		var readingsErr error
		if withReadings {
			readings, readingsErr = q.Readings(ctx, ids)
		}
		entries, err := q.TimedEntries(ctx, ids)
		if err := cmp.Or(readingsErr, err); err != nil {
			return err
		}
		for _, student := range some {
			if !yield(Child{Student: student, Entries: entries[student.ID], Readings: readings[student.ID]}) {
				return nil
			}
		}
	}
	return nil
}
