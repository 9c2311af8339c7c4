package store

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/civil"
)

// Checkin says that a student has a day checked in, and since when.
type Checkin struct {
	StudentID int64
	Day       civil.Day
	MadeAt    int64 // 0 if the day was only granted
}

// Granted reports whether only a granted day checks the day in.
func (c Checkin) Granted() bool { return c.MadeAt == 0 }

// Checkins returns some students' check-ins of the days first to last. Disqualified students have none.
func (q Queries) Checkins(ctx context.Context, studentIDs []int64, first, last civil.Day) ([]Checkin, error) {
	return all(ctx, q, func(c *Checkin) []any { return []any{intColumn(&c.StudentID), intColumn(&c.Day), intColumn(&c.MadeAt)} }, `
		SELECT a.student_id, a.day, coalesce(min(a.made_at) FILTER (WHERE a.source <> $6), 0) FROM entries a
		WHERE a.student_id IN (SELECT id FROM students WHERE id`+q.dialect.in("$1")+` AND NOT disqualified)
		  AND a.day BETWEEN $2 AND $3 AND a.kind = $4 AND NOT EXISTS (
		      SELECT 1 FROM entries v WHERE v.student_id = a.student_id AND v.day = a.day AND v.kind = $5 AND v.voids = a.seq)
		GROUP BY a.student_id, a.day`,
		q.dialect.list(studentIDs), first, last, int64(scoring.Attempt), int64(scoring.Void), int64(model.FromGrant))
}

// dayVoids spells out the numbers of the index entries_voiding, which placeholders wouldn't match.
const dayVoids = `entries WHERE campaign_id = $1 AND day = $2 AND kind = 3 AND source <> 8 AND source <> 10`

// CheckedInAround returns the students who checked a day in by the moment at, and those who did so later. It reads the index of
// arrivals, and the ledger of only those whose arrival may not count.
func (q Queries) CheckedInAround(ctx context.Context, campaignID int64, day civil.Day, at int64) (by, after []int64, err error) {
	students := fmt.Sprintf(q.dialect.concat, "student_id")
	arrived, err := one(ctx, q, func(ids *[2]idList) []any { return []any{&ids[0], &ids[1]} }, `
		SELECT `+students+` FILTER (WHERE made_at <= $3), `+students+` FILTER (WHERE made_at > $3)
		FROM entries WHERE campaign_id = $1 AND day = $2 AND arrival > 0`, campaignID, day, at)
	if err != nil {
		return nil, nil, err
	}
	doubtful, err := all(ctx, q, singleColumn[int64], `
		SELECT student_id FROM `+dayVoids+`
		UNION ALL SELECT id FROM students WHERE campaign_id = $1 AND disqualified`, campaignID, day)
	if err != nil {
		return nil, nil, err
	}
	slices.Sort(doubtful)
	isDoubtful := func(id int64) bool {
		_, found := slices.BinarySearch(doubtful, id)
		return found
	}
	by, after = slices.DeleteFunc(arrived[0], isDoubtful), slices.DeleteFunc(arrived[1], isDoubtful)
	standing, err := q.Checkins(ctx, doubtful, day, day)
	if err != nil {
		return nil, nil, err
	}
	for _, checkin := range slices.DeleteFunc(standing, Checkin.Granted) {
		if checkin.MadeAt <= at {
			by = append(by, checkin.StudentID)
		} else {
			after = append(after, checkin.StudentID)
		}
	}
	return by, after, nil
}

// CheckinsSince returns by how much each school's check-ins of a day have changed through entries stored at or after an instant.
// Arrivals are numbered as they are stored, so it reads only the day's last ones, and the students who have a void.
func (q Queries) CheckinsSince(ctx context.Context, campaignID int64, day civil.Day, instant int64) (map[int64]int64, error) {
	const arrivals = `entries WHERE campaign_id = $1 AND day = $2 AND arrival >`
	changes := map[int64]int64{}
	return changes, each(ctx, q, intPair, func(row [2]int64) error {
		changes[row[0]] += row[1]
		return nil
	}, `SELECT s.school_id, sum(CASE WHEN `+checkedInOn("$2")+` THEN 1 ELSE 0 END - CASE WHEN `+checkedInBy("$2", "$3")+` THEN 1 ELSE 0 END)
		FROM (SELECT student_id FROM `+arrivals+` coalesce((SELECT arrival FROM `+arrivals+` 0 AND stored_at < $3
		                                                    ORDER BY arrival DESC LIMIT 1), 0)
		      UNION SELECT student_id FROM `+dayVoids+`) changed
		CROSS JOIN students s WHERE s.id = changed.student_id AND NOT s.disqualified GROUP BY s.school_id`, campaignID, day, instant)
}

// DayMark changes whenever who has a day checked in does, unless the roster has changed.
type DayMark struct {
	Arrivals, Voids int64
	Disqualified    string // their IDs
}

// DayMark returns a day's mark, from the indexes alone.
func (q Queries) DayMark(ctx context.Context, campaignID int64, day civil.Day) (DayMark, error) {
	return one(ctx, q, func(m *DayMark) []any { return []any{&m.Arrivals, &m.Voids, &m.Disqualified} }, `
		SELECT (SELECT coalesce(max(latest), 0) FROM arrivals WHERE campaign_id = $1 AND day = $2),
		       (SELECT count(*) FROM `+dayVoids+`),
		       (`+q.selectDisqualifiedMark()+`)`,
		campaignID, day)
}

// DisqualifiedMark changes whenever who is disqualified does.
func (q Queries) DisqualifiedMark(ctx context.Context, campaignID int64) (string, error) {
	return one(ctx, q, singleColumn[string], q.selectDisqualifiedMark(), campaignID)
}

func (q Queries) selectDisqualifiedMark() string {
	return `SELECT coalesce(` + fmt.Sprintf(q.dialect.concat, "id") + `, '') FROM students WHERE campaign_id = $1 AND disqualified`
}

// EachSchoolsStudents visits those of a campaign's schools that have students, with the students' IDs.
func (q Queries) EachSchoolsStudents(ctx context.Context, campaignID int64, visit func(schoolID int64, studentIDs []int64)) error {
	type row struct {
		school   int64
		students idList
	}
	return each(ctx, q, func(r *row) []any { return []any{&r.school, &r.students} }, func(r row) error {
		visit(r.school, r.students)
		return nil
	}, `SELECT school_id, `+fmt.Sprintf(q.dialect.concat, "id")+` FROM students
		WHERE school_id IN (SELECT id FROM schools WHERE campaign_id = $1) GROUP BY school_id`, campaignID)
}

// idList reads the IDs that dialect.concat has joined, which is far quicker than reading a row for each.
type idList []int64

// Scan implements sql.Scanner.
func (l *idList) Scan(value any) error {
	text, _ := value.(string) // NULL if there are none
	*l = make(idList, 0, strings.Count(text, " ")+1)
	for digits := range strings.FieldsSeq(text) {
		id, err := strconv.ParseInt(digits, 10, 64)
		if err != nil {
			return err
		}
		*l = append(*l, id)
	}
	return nil
}
