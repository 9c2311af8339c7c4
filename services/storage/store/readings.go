package store

import (
	"context"
	"slices"

	"daka/services/domain/model"
	"daka/services/platform/civil"
)

// Readings returns the students' readings by student ID, each list sorted by day.
func (q Queries) Readings(ctx context.Context, studentIDs []int64) (map[int64][]model.Reading, error) {
	readings, err := all(ctx, q, func(r *model.Reading) []any {
		return []any{intColumn(&r.StudentID), intColumn(&r.Day), &r.Title, intColumn(&r.Minutes)}
	},
		`SELECT student_id, day, title, minutes FROM readings WHERE student_id`+q.dialect.in("$1")+` ORDER BY student_id, day`,
		q.dialect.list(studentIDs))
	if err != nil {
		return nil, err
	}
	return groupSorted(readings, func(r model.Reading) int64 { return r.StudentID }), nil
}

// SaveReadings stores readings, replacing those of the same student and day. An empty reading deletes the stored one.
func (tx *Tx) SaveReadings(ctx context.Context, readings ...model.Reading) error {
	ids := make([]int64, len(readings))
	for i, reading := range readings {
		if err := tx.saveReading(ctx, reading); err != nil {
			return err
		}
		ids[i] = reading.StudentID
	}
	return tx.RecountMinutes(ctx, slices.Compact(ids))
}

func (tx *Tx) saveReading(ctx context.Context, r model.Reading) error {
	if r.Title == "" && r.Minutes == 0 {
		return tx.exec(ctx, `DELETE FROM readings WHERE student_id = $1 AND day = $2`, r.StudentID, int64(r.Day))
	}
	return tx.exec(ctx, `
		INSERT INTO readings (student_id, day, title, minutes) VALUES ($1, $2, $3, $4)
		ON CONFLICT (student_id, day) DO UPDATE SET title = excluded.title, minutes = excluded.minutes`,
		r.StudentID, int64(r.Day), r.Title, r.Minutes)
}

// RecountMinutes recomputes the students' totals of minutes read. Only days that are checked in count.
func (tx *Tx) RecountMinutes(ctx context.Context, studentIDs []int64) error {
	if len(studentIDs) == 0 {
		return nil
	}
	return tx.exec(ctx, `
		UPDATE students AS s
		SET minutes_read = (SELECT coalesce(sum(minutes), 0) FROM readings r WHERE r.student_id = s.id AND `+checkedInOn("r.day")+`)
		WHERE id`+tx.dialect.in("$1"), tx.dialect.list(studentIDs))
}

// MinutesRead adds up the minutes of each class, each school and the city, without the disqualified.
func (q Queries) MinutesRead(ctx context.Context, campaignID int64) (map[model.ClassOfSchool]int64, error) {
	type row struct {
		model.ClassOfSchool
		minutes int64
	}
	sums := map[model.ClassOfSchool]int64{}
	return sums, each(ctx, q, func(r *row) []any { return []any{&r.SchoolID, &r.Label, &r.minutes} }, func(r row) error {
		if r.Label != "" {
			sums[r.ClassOfSchool] += r.minutes
		}
		sums[model.ClassOfSchool{SchoolID: r.SchoolID}] += r.minutes
		sums[model.ClassOfSchool{}] += r.minutes
		return nil
	}, `SELECT school_id, label, minutes
		FROM (SELECT class_id, CAST(sum(minutes_read) AS BIGINT) AS minutes FROM students
		      WHERE campaign_id = $1 AND minutes_read > 0 AND NOT disqualified GROUP BY class_id) sums
		JOIN classes ON classes.id = class_id`, campaignID)
}

// MinutesReadBy adds up the city's minutes up to the end of a day. It either sums the readings up to that day, or subtracts the later
// readings from the total, whichever covers fewer days.
func (q Queries) MinutesReadBy(ctx context.Context, c *model.Campaign, day, today civil.Day) (int64, error) {
	const counted = `s.campaign_id = $1 AND s.minutes_read > 0 AND NOT s.disqualified`
	sumOf := func(days string) string {
		return `(SELECT coalesce(sum(r.minutes), 0) FROM students s CROSS JOIN readings r
		         WHERE ` + counted + ` AND r.student_id = s.id AND ` + days + ` AND ` + checkedInOn("r.day") + `)`
	}
	sum := sumOf("r.day <= $2")
	if today-day < day-c.First {
		sum = `(SELECT coalesce(sum(minutes_read), 0) FROM students s WHERE ` + counted + `) - ` + sumOf("r.day > $2")
	}
	return one(ctx, q, singleColumn[int64], `SELECT CAST(`+sum+` AS BIGINT)`, c.ID, int64(day))
}
