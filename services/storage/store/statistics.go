package store

import (
	"context"
	"fmt"

	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/civil"
)

// Enrolments lists a campaign's schools in the order that they were added, or only one if schoolID isn't 0.
func (q Queries) Enrolments(ctx context.Context, campaignID, schoolID int64) ([]model.Enrolment, error) {
	studentsColumn, schoolsColumn, id := "campaign_id", "campaign_id", campaignID
	if schoolID != 0 {
		studentsColumn, schoolsColumn, id = "school_id", "id", schoolID
	}
	disqualified, err := q.disqualifiedBySchool(ctx, studentsColumn, id)
	if err != nil {
		return nil, err
	}
	sizes, err := q.schoolSizes(ctx, schoolsColumn, id)
	if err != nil {
		return nil, err
	}
	enrolments := make([]model.Enrolment, len(sizes))
	for i, size := range sizes {
		enrolments[i] = model.Enrolment{SchoolSize: size, Enrolled: size.Roster - disqualified[size.SchoolID]}
	}
	return enrolments, nil
}

func (q Queries) disqualifiedBySchool(ctx context.Context, column string, value int64) (map[int64]int64, error) {
	counts := map[int64]int64{}
	return counts, each(ctx, q, singleColumn[int64], func(school int64) error {
		counts[school]++
		return nil
	}, `SELECT school_id FROM students WHERE `+column+` = $1 AND disqualified`, value)
}

// HasMoreEntriesThan reports whether a campaign's ledger is longer than limit, without reading it all.
func (q Queries) HasMoreEntriesThan(ctx context.Context, campaignID int64, limit int) (bool, error) {
	beyond, err := all(ctx, q, singleColumn[int], `SELECT 1 FROM entries WHERE campaign_id = $1 LIMIT 1 OFFSET $2`, campaignID, limit)
	return len(beyond) > 0, err
}

func arrivalFields(a *model.Arrival) []any {
	return []any{&a.Place, &a.MadeAt, &a.Source, &a.StudentID, &a.School, &a.Class, &a.Number, &a.Name}
}

// checkedInOn returns scoring.HasOwnCheckin as an SQL condition, for the student with the alias s and an SQL expression for the day.
func checkedInOn(day string) string { return hasAttempt(day, notGranted) }

var notGranted = fmt.Sprintf(`attempt.source <> %d`, model.FromGrant)

// hasAttempt is the SQL condition that the student s has, on a day, an attempt that isn't voided and passes a test.
func hasAttempt(day, test string) string {
	return fmt.Sprintf(`EXISTS (
		SELECT 1 FROM entries attempt
		WHERE attempt.student_id = s.id AND attempt.day = %s AND attempt.kind = %d AND %s AND NOT EXISTS (
		    SELECT 1 FROM entries v
		    WHERE v.student_id = attempt.student_id AND v.day = attempt.day AND v.kind = %d AND v.voids = attempt.seq))`,
		day, scoring.Attempt, test, scoring.Void)
}

var checkedInOnDay = checkedInOn("$2")

// arrivalStands is the SQL condition that the arrival e of the student s on the day $2 counts. A day that was voided and checked in
// again has two arrival numbers, and the later one counts.
var arrivalStands = `NOT EXISTS (
		SELECT 1 FROM entries later WHERE later.student_id = e.student_id AND later.day = e.day AND later.seq > e.seq AND later.arrival > 0)
	AND ` + checkedInOnDay

// UndoneArrivals lists the arrival numbers of a day that no longer count. It reads only the students who have a void.
func (q Queries) UndoneArrivals(ctx context.Context, campaignID int64, day civil.Day) (model.UndoneArrivals, error) {
	return all(ctx, q, singleColumn[int], `
		SELECT e.arrival FROM students s CROSS JOIN entries e
		WHERE s.id IN (SELECT student_id FROM `+dayVoids+`)
		  AND e.student_id = s.id AND e.day = $2 AND e.arrival > 0 AND NOT (`+arrivalStands+`)
		ORDER BY e.arrival`, campaignID, int64(day))
}

// arrivalsQuery selects one row per check-in that isn't voided. CROSS JOIN tells SQLite which table to start from.
func arrivalsQuery(campaignID, schoolID int64, day civil.Day) (string, []any) {
	from, owner := `entries e CROSS JOIN students s CROSS JOIN schools WHERE e.campaign_id = $1`, campaignID
	if schoolID != 0 {
		from, owner = `schools CROSS JOIN students s CROSS JOIN entries e WHERE schools.id = $1`, schoolID
	}
	return `
		SELECT e.arrival, e.made_at, e.source, s.id, schools.name, (SELECT label FROM classes WHERE id = s.class_id), s.number, s.name
		FROM ` + from + `
		  AND e.day = $2 AND e.arrival > 0 AND s.id = e.student_id AND schools.id = s.school_id AND NOT s.disqualified
		  AND ` + arrivalStands + `
		ORDER BY e.arrival`, []any{owner, int64(day)}
}

// Arrivals returns one page of a school's check-ins of a day, in order of arrival. A schoolID of 0 means all schools.
func (q Queries) Arrivals(ctx context.Context, campaignID, schoolID int64, day civil.Day, page int) (model.Paged[model.Arrival], error) {
	undone, err := q.UndoneArrivals(ctx, campaignID, day)
	if err != nil {
		return model.Paged[model.Arrival]{}, err
	}
	query, args := arrivalsQuery(campaignID, schoolID, day)
	limit, offset := model.PageBounds(page)
	arrivals, err := paged(ctx, q, page, arrivalFields, query+` LIMIT $3 OFFSET $4`, append(args, limit, offset)...)
	for i, arrival := range arrivals.Items {
		arrivals.Items[i].Place = undone.Place(arrival.Place)
	}
	return arrivals, err
}

// EachArrival visits all the rows of Arrivals, without paging.
func (q Queries) EachArrival(ctx context.Context, campaignID, schoolID int64, day civil.Day, visit func(model.Arrival) error) error {
	undone, err := q.UndoneArrivals(ctx, campaignID, day)
	if err != nil {
		return err
	}
	query, args := arrivalsQuery(campaignID, schoolID, day)
	return each(ctx, q, arrivalFields, func(arrival model.Arrival) error {
		arrival.Place = undone.Place(arrival.Place)
		return visit(arrival)
	}, query, args...)
}
