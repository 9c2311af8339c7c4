package store

import (
	"context"
	"fmt"
	"slices"

	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/civil"
)

// Readings returns the students' readings by student ID, each list sorted by day.
func (q Queries) Readings(ctx context.Context, studentIDs []int64) (map[int64][]model.Reading, error) {
	readings, err := all(ctx, q, func(r *model.Reading) []any {
		return []any{
			intColumn(&r.StudentID), intColumn(&r.Day), &r.Title, intColumn(&r.Minutes), intColumn(&r.NotedAt), intColumn(&r.EarlierMinutes),
		}
	}, `SELECT student_id, day, title, minutes, noted_at, earlier_minutes FROM readings
		WHERE student_id`+q.dialect.in("$1")+` ORDER BY student_id, day`, q.dialect.list(studentIDs))
	if err != nil {
		return nil, err
	}
	return groupSorted(readings, func(r model.Reading) int64 { return r.StudentID }), nil
}

// NotedByAnother reports whether saving a reading would replace a note that doesn't come from the same admission.
func (q Queries) NotedByAnother(ctx context.Context, r model.Reading) (bool, error) {
	return one(ctx, q, singleColumn[bool], `
		SELECT EXISTS (SELECT 1 FROM readings WHERE student_id = $1 AND day = $2 AND admission_id <> $3 AND (title <> '' OR minutes > 0))`,
		r.StudentID, int64(r.Day), r.AdmissionID)
}

// SaveReadings stores readings, replacing those of the same student and day.
// Minutes that were noted before the boards' cut-off are kept as the reading's EarlierMinutes. An empty reading without any is deleted.
func (tx *Tx) SaveReadings(ctx context.Context, published scoring.Cutoff, readings ...model.Reading) error {
	ids := make([]int64, len(readings))
	for i, reading := range readings {
		if err := tx.saveReading(ctx, published, reading); err != nil {
			return err
		}
		ids[i] = reading.StudentID
	}
	return tx.RecountMinutes(ctx, slices.Compact(ids))
}

func (tx *Tx) saveReading(ctx context.Context, published scoring.Cutoff, r model.Reading) error {
	err := tx.exec(ctx, `
		INSERT INTO readings (student_id, day, title, minutes, noted_at, admission_id) VALUES ($1, $2, $3, $4, $5, $7)
		ON CONFLICT (student_id, day) DO UPDATE SET title = excluded.title, minutes = excluded.minutes, noted_at = excluded.noted_at,
		    admission_id = excluded.admission_id,
		    earlier_minutes = CASE WHEN readings.noted_at < $6 THEN readings.minutes ELSE readings.earlier_minutes END`,
		r.StudentID, int64(r.Day), r.Title, r.Minutes, r.NotedAt, published.StoredBefore, r.AdmissionID)
	if err != nil {
		return err
	}
	if !r.Empty() {
		return nil
	}
	return tx.exec(ctx, `DELETE FROM readings WHERE student_id = $1 AND day = $2 AND earlier_minutes = 0`, r.StudentID, int64(r.Day))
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

// backToCutoff selects what must be added to the students' totals to get their minutes at a cut-off, whose LastEnded is $2 and whose
// StoredBefore is $3. A reading is noted on its own day, so that of an earlier day can differ only if the day has a void.
var backToCutoff = fmt.Sprintf(`
	UNION ALL
	SELECT s.class_id, %[1]s FROM students s CROSS JOIN readings r
	WHERE s.campaign_id = $1 AND NOT s.disqualified AND r.student_id = s.id AND r.day > $2
	  AND (r.noted_at >= $3 OR (SELECT max(stored_at) FROM entries WHERE student_id = s.id AND day = r.day) >= $3)
	UNION ALL
	SELECT s.class_id, %[1]s
	FROM (SELECT DISTINCT v.student_id, v.day FROM arrivals a CROSS JOIN entries v
	      WHERE a.campaign_id = $1 AND a.day <= $2 AND v.campaign_id = $1 AND v.day = a.day AND v.kind = %[2]d
	        AND v.source <> 8 AND v.source <> 10) voided
	CROSS JOIN students s CROSS JOIN readings r
	WHERE s.id = voided.student_id AND NOT s.disqualified AND r.student_id = s.id AND r.day = voided.day`,
	`CASE WHEN r.noted_at >= $3 AND r.earlier_minutes = 0 THEN 0 WHEN NOT `+checkedInBy("r.day", "$3")+` THEN 0
	      WHEN r.noted_at < $3 THEN r.minutes ELSE r.earlier_minutes END
	 - CASE WHEN `+checkedInOn("r.day")+` THEN r.minutes ELSE 0 END`, scoring.Void)

// checkedInBy is checkedInOn for the entries stored before an instant, which is an SQL expression too.
func checkedInBy(day, instant string) string {
	return fmt.Sprintf(`EXISTS (
		SELECT 1 FROM entries attempt
		WHERE attempt.student_id = s.id AND attempt.day = %[1]s AND attempt.kind = %[3]d AND attempt.stored_at < %[2]s
		  AND %[5]s AND NOT EXISTS (
		    SELECT 1 FROM entries v
		    WHERE v.student_id = s.id AND v.day = attempt.day AND v.kind = %[4]d AND v.voids = attempt.seq AND v.stored_at < %[2]s))`,
		day, instant, scoring.Attempt, scoring.Void, notGranted)
}

// MinutesRead adds up the minutes of each class, each school and the city at a cut-off, without the disqualified.
func (q Queries) MinutesRead(ctx context.Context, campaignID int64, cutoff scoring.Cutoff) (map[model.ClassOfSchool]int64, error) {
	counted := `SELECT class_id, minutes_read FROM students WHERE campaign_id = $1 AND minutes_read > 0 AND NOT disqualified`
	args := []any{campaignID}
	if !cutoff.Live() {
		counted += backToCutoff
		args = append(args, int64(cutoff.LastEnded), cutoff.StoredBefore)
	}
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
		FROM (SELECT class_id, CAST(sum(minutes_read) AS BIGINT) AS minutes FROM (`+counted+`) counted GROUP BY class_id) sums
		JOIN classes ON classes.id = class_id`, args...)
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
