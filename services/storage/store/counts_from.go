package store

import (
	"context"
	"database/sql/driver"
	"fmt"
	"strconv"
	"strings"

	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/civil"
)

// countsFrom is the one definition of the day from which the student s counts as enrolled, as an SQL expression. It is 0 for the
// campaign's first day. Otherwise it is their arrival, or an earlier day with a check-in or added credits that no void cancels.
//
// It takes in what was stored before storedBefore, but entries made by hand only if they were stored before byHandBefore too.
// It reads the ledger of only the few students who are marked as backdated.
func countsFrom(storedBefore, byHandBefore string) string {
	var byHand []string
	for _, source := range model.SourcesByHand() {
		byHand = append(byHand, strconv.Itoa(int(source)))
	}
	shown := func(entry string) string {
		return fmt.Sprintf(`%[1]s.stored_at < %s AND (%[1]s.stored_at < %[3]s OR %[1]s.source NOT IN (%[4]s))`,
			entry, storedBefore, byHandBefore, strings.Join(byHand, ", "))
	}
	return fmt.Sprintf(`CASE WHEN NOT s.backdated THEN s.arrived_on WHEN s.listed_at <> 0 AND s.listed_at < %s THEN 0 ELSE coalesce((
		SELECT e.day FROM entries e
		WHERE e.student_id = s.id AND e.day >= (SELECT first_day FROM campaigns WHERE id = s.campaign_id) AND e.day < s.arrived_on
		  AND (e.kind = %d OR e.kind = %d AND e.score > 0) AND %s AND NOT EXISTS (
		      SELECT 1 FROM entries v WHERE v.student_id = e.student_id AND v.day = e.day AND v.kind = %d AND v.voids = e.seq AND %s)
		ORDER BY e.day LIMIT 1), s.arrived_on) END`, storedBefore, scoring.Attempt, scoring.Adjustment, shown("e"), scoring.Void, shown("v"))
}

const forever = "9223372036854775807"

// countsFromNow is countsFrom with everything that is stored.
var countsFromNow = countsFrom(forever, forever)

// CountsFrom returns the day from which each of the given students counts as enrolled. A student who counts from the campaign's
// first day may be missing, so a student counts on a day if the map's value is no later.
func (q Queries) CountsFrom(ctx context.Context, studentIDs []int64) (map[int64]civil.Day, error) {
	days := map[int64]civil.Day{}
	return days, each(ctx, q, intPair, func(row [2]int64) error {
		days[row[0]] = civil.Day(row[1])
		return nil
	}, `SELECT s.id, `+countsFromNow+` FROM students s WHERE s.id`+q.dialect.in("$1")+` AND s.arrived_on <> 0`, q.dialect.list(studentIDs))
}

// LateBySchool returns each school's students who may count only from a later day, without the disqualified. A schoolID of 0 means
// all schools.
func (q Queries) LateBySchool(ctx context.Context, campaignID, schoolID int64) (map[int64]model.Intake, error) {
	type row struct {
		school int64
		late   model.Intake
	}
	late := map[int64]model.Intake{}
	return late, each(ctx, q, func(r *row) []any { return []any{&r.school, arrivalsColumn{to: &r.late}} }, func(r row) error {
		late[r.school] = r.late
		return nil
	}, `SELECT schools.id, `+fmt.Sprintf(q.dialect.concat, "("+countsFromNow+")")+`
		FROM schools CROSS JOIN classes CROSS JOIN students s
		WHERE schools.campaign_id = $1 AND (schools.id = $2 OR $2 = 0) AND classes.school_id = schools.id
		  AND s.class_id = classes.id AND s.arrived_on <> 0 AND NOT s.disqualified
		GROUP BY schools.id`, campaignID, schoolID)
}

// LockArrivals is LockStudents for a writer of entries. It returns the day of arrival of each student who exists, or 0.
func (tx *Tx) LockArrivals(ctx context.Context, ids ...int64) (map[int64]civil.Day, error) {
	days := make(map[int64]civil.Day, len(ids))
	return days, each(ctx, tx.Queries, intPair, func(row [2]int64) error {
		days[row[0]] = civil.Day(row[1])
		return nil
	}, `SELECT id, arrived_on FROM students WHERE id`+tx.dialect.in("$1")+` ORDER BY id`+tx.dialect.lockRows, tx.dialect.list(ids))
}

// MarkBackdated notes that locked students have an entry for a day before their arrival.
func (tx *Tx) MarkBackdated(ctx context.Context, ids []int64) error {
	if len(ids) == 0 {
		return nil
	}
	return tx.exec(ctx, `UPDATE students SET backdated = TRUE WHERE id`+tx.dialect.in("$1")+` AND NOT backdated`, tx.dialect.list(ids))
}

// BackdatedArrivals returns the day of arrival of those of the given students who are marked as backdated.
func (q Queries) BackdatedArrivals(ctx context.Context, ids []int64) (map[int64]civil.Day, error) {
	days := map[int64]civil.Day{}
	return days, each(ctx, q, intPair, func(row [2]int64) error {
		days[row[0]] = civil.Day(row[1])
		return nil
	}, `SELECT id, arrived_on FROM students WHERE id`+q.dialect.in("$1")+` AND backdated`, q.dialect.list(ids))
}

// ListedClasses returns a campaign's classes that have had their first imported list.
func (q Queries) ListedClasses(ctx context.Context, campaignID int64) (map[model.ClassOfSchool]bool, error) {
	listed := map[model.ClassOfSchool]bool{}
	fields := func(c *model.ClassOfSchool) []any { return []any{&c.SchoolID, &c.Label} }
	return listed, each(ctx, q, fields, func(c model.ClassOfSchool) error {
		listed[c] = true
		return nil
	}, `SELECT school_id, label FROM schools JOIN classes ON classes.school_id = schools.id WHERE campaign_id = $1 AND listed`, campaignID)
}

// MarkListed notes that the students' classes have had their first imported list.
func (tx *Tx) MarkListed(ctx context.Context, students []model.Student) error {
	marked := map[model.ClassOfSchool]bool{}
	for _, s := range students {
		if class := (model.ClassOfSchool{SchoolID: s.SchoolID, Label: s.Class}); !marked[class] {
			marked[class] = true
			err := tx.exec(ctx, `UPDATE classes SET listed = TRUE WHERE school_id = $1 AND label = $2 AND NOT listed`, s.SchoolID, s.Class)
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// ListStudents notes that stored students are on their class's first imported list, and so count from the first day.
func (tx *Tx) ListStudents(ctx context.Context, ids []int64, at int64) error {
	if len(ids) == 0 {
		return nil
	}
	if _, err := tx.LockStudents(ctx, ids...); err != nil {
		return err
	}
	among, list := tx.dialect.in("$1"), tx.dialect.list(ids)
	err := tx.exec(ctx,
		`UPDATE students SET listed_at = $2, backdated = TRUE WHERE id`+among+` AND arrived_on <> 0 AND listed_at = 0`, list, at)
	if err != nil {
		return err
	}
	return tx.exec(ctx, `UPDATE classes SET listed = TRUE WHERE id IN (SELECT class_id FROM students WHERE id`+among+`)`, list)
}

// arrivalsColumn reads the days that dialect.concat has joined, one for each student, as an intake.
type arrivalsColumn struct{ to *model.Intake }

func (c arrivalsColumn) Scan(value any) error {
	*c.to = nil
	if value == nil {
		return nil
	}
	var days idList
	if err := days.Scan(value); err != nil {
		return err
	}
	steps := make([]model.IntakeStep, len(days))
	for i, day := range days {
		steps[i] = model.IntakeStep{From: civil.Day(day), Students: 1}
	}
	*c.to = model.IntakeOf(steps...)
	return nil
}

// intakeColumn stores an intake as JSON, or as nothing if it is empty, as most are.
type intakeColumn struct{ of *model.Intake }

func (c intakeColumn) Value() (driver.Value, error) {
	if len(*c.of) == 0 {
		return "", nil
	}
	return jsonColumn{target: c.of}.Value()
}

func (c intakeColumn) Scan(value any) error {
	if text, _ := value.(string); text != "" {
		return jsonColumn{target: c.of}.Scan(text)
	}
	*c.of = nil
	return nil
}
