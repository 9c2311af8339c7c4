package store

import (
	"context"

	"daka/services/spelling"
)

// Student is one child in one campaign.
type Student struct {
	ID             int64
	CampaignID     int64
	SchoolID       int64
	School         string
	Class          string
	Number         string
	NumberHash     string // set if the number is a national ID, which Number then masks
	Name           string
	SealedCode     []byte
	SessionVersion int64
	ConsentedAt    int64
	PublicName     bool
	Disqualified   bool
	SignedInAt     int64 // the first time; 0 for never
	JoinedAt       int64 // 0 unless they came by a join link
	AddedAt        int64 // stored, but not read back: boards that are held back count only those added before their cut-off
	ChildID        int64
	Grade          int // their class's; 0 if it isn't known
}

// Consented reports whether a guardian has agreed to the child's taking part.
func (s Student) Consented() bool { return s.ConsentedAt != 0 }

// NumberKey is equal for two students who have the same number, and empty for one who has none.
func (s Student) NumberKey() string { return spelling.NumberKey(s.Number, s.NumberHash) }

const selectStudents = `
	SELECT s.id, s.campaign_id, s.school_id, schools.name, classes.label, s.number, s.number_hash, s.name,
	       children.sealed_code, children.session_version + s.version_shift,
	       s.consented_at, s.public_name, s.disqualified, s.signed_in_at, s.joined_at, s.child_id, classes.grade
	FROM students s
	JOIN schools ON schools.id = s.school_id
	JOIN classes ON classes.id = s.class_id
	JOIN children ON children.id = s.child_id`

func studentFields(s *Student) []any {
	return []any{
		whole(&s.ID), whole(&s.CampaignID), whole(&s.SchoolID), &s.School, &s.Class, &s.Number, &s.NumberHash, &s.Name,
		&s.SealedCode, whole(&s.SessionVersion), whole(&s.ConsentedAt), &s.PublicName, &s.Disqualified,
		whole(&s.SignedInAt), whole(&s.JoinedAt), whole(&s.ChildID), whole(&s.Grade),
	}
}

// Student finds a student by id.
func (q Queries) Student(ctx context.Context, id int64) (Student, error) {
	return one(ctx, q, studentFields, selectStudents+` WHERE s.id = $1`, id)
}

// StudentsByID returns those of the students that exist.
func (q Queries) StudentsByID(ctx context.Context, ids []int64) (map[int64]Student, error) {
	students := make(map[int64]Student, len(ids))
	err := each(ctx, q, studentFields, func(s Student) error {
		students[s.ID] = s
		return nil
	}, selectStudents+` WHERE s.id`+q.dialect.in("$1"), q.dialect.list(ids))
	return students, err
}

// Listing is what a board needs of a student.
type Listing struct {
	Name     string // empty unless a guardian lets it be public
	School   string
	SchoolID int64
	ClassID  int64 // never to be shown
}

func (q Queries) listings(ctx context.Context, ids []int64) (map[int64]Listing, error) {
	type row struct {
		id int64
		Listing
	}
	listings := make(map[int64]Listing, len(ids))
	fields := func(r *row) []any {
		return []any{whole(&r.id), &r.Name, &r.School, whole(&r.SchoolID), whole(&r.ClassID)}
	}
	return listings, each(ctx, q, fields, func(r row) error {
		listings[r.id] = r.Listing
		return nil
	}, `
		SELECT s.id, CASE WHEN s.public_name THEN s.name ELSE '' END, schools.name, s.school_id, s.class_id
		FROM students s JOIN schools ON schools.id = s.school_id
		WHERE NOT s.disqualified AND s.id`+q.dialect.in("$1"), q.dialect.list(ids))
}

// EachStudent visits a campaign's students in the order that they were added.
func (q Queries) EachStudent(ctx context.Context, campaignID int64, visit func(Student) error) error {
	return each(ctx, q, studentFields, visit, selectStudents+` WHERE s.campaign_id = $1 ORDER BY s.id`, campaignID)
}

// StudentsOfSchool lists one school's students in the order that they were added.
func (q Queries) StudentsOfSchool(ctx context.Context, schoolID int64) ([]Student, error) {
	return all(ctx, q, studentFields, selectStudents+` WHERE s.school_id = $1 ORDER BY s.id`, schoolID)
}

// StudentsOfClasses lists the students of some classes in the order that they were added.
func (q Queries) StudentsOfClasses(ctx context.Context, classes ...Class) ([]Student, error) {
	ids := make([]int64, len(classes))
	for i, class := range classes {
		ids[i] = class.ID
	}
	return all(ctx, q, studentFields, selectStudents+` WHERE s.class_id`+q.dialect.in("$1")+` ORDER BY s.id`, q.dialect.list(ids))
}

// StudentIDs lists a campaign's students in the order that they were added.
func (q Queries) StudentIDs(ctx context.Context, campaignID int64) ([]int64, error) {
	return all(ctx, q, itself[int64], `SELECT id FROM students WHERE campaign_id = $1 ORDER BY id`, campaignID)
}

// LockStudents keeps other writers of these students waiting, and returns the ids that exist.
// Every writer locks in the same order, so two can't deadlock.
func (tx *Tx) LockStudents(ctx context.Context, ids ...int64) ([]int64, error) {
	return all(ctx, tx.Queries, itself[int64],
		`SELECT id FROM students WHERE id`+tx.dialect.in("$1")+` ORDER BY id`+tx.dialect.lockRows,
		tx.dialect.list(ids))
}

// AddStudents stores new children as students. A class that their school doesn't have, in just that spelling, is added.
func (tx *Tx) AddStudents(ctx context.Context, students []Student) error {
	childIDs, err := tx.addChildren(ctx, students)
	if err != nil {
		return err
	}
	type place struct {
		schoolID int64
		class    string
	}
	classIDs := map[place]int64{}
	for _, s := range students {
		if key := (place{s.SchoolID, s.Class}); classIDs[key] == 0 {
			if classIDs[key], err = tx.ensureClass(ctx, s.SchoolID, s.Class); err != nil {
				return err
			}
		}
	}
	const insert = `
		INSERT INTO students (campaign_id, school_id, class_id, child_id, number, number_hash, name,
		                      consented_at, public_name, signed_in_at, joined_at, added_at)`
	return insertAll(ctx, tx, insert, students, func(s Student) []any {
		return []any{
			s.CampaignID, s.SchoolID, classIDs[place{s.SchoolID, s.Class}], childIDs[string(s.SealedCode)], s.Number, s.NumberHash, s.Name,
			s.ConsentedAt, s.PublicName, s.ConsentedAt, s.JoinedAt, s.AddedAt,
		}
	})
}

// PlaceStudent stores a student's school, class, number and name.
func (tx *Tx) PlaceStudent(ctx context.Context, s Student) error {
	classID, err := tx.ensureClass(ctx, s.SchoolID, s.Class)
	if err != nil {
		return err
	}
	return tx.exec(ctx, `
		UPDATE students SET school_id = $1, class_id = $2, number = $3, number_hash = $4, name = $5
		WHERE id = $6`, s.SchoolID, classID, s.Number, s.NumberHash, s.Name, s.ID)
}

// Consent records a guardian's choices. The time of the first consent is kept.
func (tx *Tx) Consent(ctx context.Context, studentID, at int64, publicName bool) error {
	return tx.exec(ctx, `
		UPDATE students
		SET consented_at = CASE WHEN consented_at = 0 THEN $1 ELSE consented_at END, public_name = $2
		WHERE id = $3`, at, publicName, studentID)
}
