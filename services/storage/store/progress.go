package store

import (
	"context"

	"daka/services/domain/model"
	"daka/services/platform/civil"
)

// Progress lists a campaign's schools in the order that they were added, with their check-ins of one day.
func (q Queries) Progress(ctx context.Context, campaignID int64, day civil.Day) ([]model.SchoolProgress, error) {
	const classesWithStudents = `FROM classes WHERE school_id = schools.id AND EXISTS (SELECT 1 FROM students WHERE class_id = classes.id)`
	schools, err := all(ctx, q, func(p *model.SchoolProgress) []any {
		return []any{&p.ID, &p.Name, &p.District, &p.Accepted, &p.Students, &p.SignedIn, &p.Classes, &p.Printed}
	}, `SELECT id, name, district,
		       EXISTS (SELECT 1 FROM grants JOIN staff ON staff.id = staff_id
		               WHERE school_id = schools.id AND class_id IS NULL AND password_hash <> ''),
		       (SELECT count(*) FROM students WHERE school_id = schools.id),
		       (SELECT count(*) FROM students WHERE school_id = schools.id AND signed_in_at <> 0),
		       (SELECT count(*) `+classesWithStudents+`),
		       (SELECT count(*) `+classesWithStudents+` AND slips_printed)
		FROM schools WHERE campaign_id = $1 ORDER BY id`, campaignID)
	if err != nil {
		return nil, err
	}
	checkedIn, err := q.checkinsBySchool(ctx, campaignID, day)
	if err != nil {
		return nil, err
	}
	disqualified, err := q.disqualifiedBySchool(ctx, "campaign_id", campaignID)
	if err != nil {
		return nil, err
	}
	for i := range schools {
		schools[i].Enrolled = schools[i].Students - disqualified[schools[i].ID]
		schools[i].CheckedIn = checkedIn[schools[i].ID]
	}
	return schools, nil
}

// checkinsBySchool counts arrivals from their index, and then corrects the counts for the few students who have a voided entry.
func (q Queries) checkinsBySchool(ctx context.Context, campaignID int64, day civil.Day) (map[int64]int64, error) {
	counts := map[int64]int64{}
	return counts, each(ctx, q, intPair, func(row [2]int64) error {
		counts[row[0]] += row[1]
		return nil
	}, `SELECT s.school_id, count(*) FROM entries e CROSS JOIN students s
		WHERE e.campaign_id = $1 AND e.day = $2 AND e.arrival > 0 AND s.id = e.student_id AND NOT s.disqualified GROUP BY s.school_id
		UNION ALL
		SELECT s.school_id, CASE WHEN `+checkedInOnDay+` THEN 1 ELSE 0 END -
		       (SELECT count(*) FROM entries WHERE student_id = s.id AND day = $2 AND arrival > 0)
		FROM students s WHERE NOT s.disqualified
		  AND s.id IN (SELECT student_id FROM `+dayVoids+`)`,
		campaignID, int64(day))
}

// MarkSlipsPrinted records that the code slips of some of a school's classes were printed.
func (tx *Tx) MarkSlipsPrinted(ctx context.Context, schoolID int64, labels ...string) error {
	for _, label := range labels {
		if err := tx.exec(ctx, `UPDATE classes SET slips_printed = TRUE WHERE school_id = $1 AND label = $2`, schoolID, label); err != nil {
			return err
		}
	}
	return nil
}

// ClassProgress says how far a class has come with its setup.
type ClassProgress struct {
	Label       string
	HasTeacher  bool // one who can sign in
	HasStudents bool
	Printed     bool
	SignedIn    bool // one of its families has
}

// ProgressOfClasses lists the classes of a school that have a student or a teacher.
func (q Queries) ProgressOfClasses(ctx context.Context, schoolID int64) ([]ClassProgress, error) {
	return all(ctx, q, func(c *ClassProgress) []any {
		return []any{&c.Label, &c.HasTeacher, &c.HasStudents, &c.Printed, &c.SignedIn}
	}, `
		SELECT label,
		       EXISTS (SELECT 1 FROM grants JOIN staff ON staff.id = staff_id WHERE class_id = classes.id AND password_hash <> ''),
		       EXISTS (SELECT 1 FROM students WHERE class_id = classes.id), slips_printed,
		       EXISTS (SELECT 1 FROM students WHERE class_id = classes.id AND signed_in_at <> 0)
		FROM classes WHERE school_id = $1 AND `+classInUse, schoolID)
}
