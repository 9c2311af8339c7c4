package store

import (
	"context"
	"errors"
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
}

// Consented reports whether a guardian has agreed to the child's taking part.
func (s Student) Consented() bool { return s.ConsentedAt != 0 }

const selectStudents = `
	SELECT s.id, s.campaign_id, s.school_id, schools.name, s.class, s.number, s.number_hash, s.name,
	       s.sealed_code, s.session_version, s.consented_at, s.public_name, s.disqualified, s.signed_in_at, s.joined_at
	FROM students s JOIN schools ON schools.id = s.school_id`

func studentFields(s *Student) []any {
	return []any{
		whole(&s.ID), whole(&s.CampaignID), whole(&s.SchoolID), &s.School, &s.Class, &s.Number, &s.NumberHash, &s.Name,
		&s.SealedCode, whole(&s.SessionVersion), whole(&s.ConsentedAt), &s.PublicName, &s.Disqualified,
		whole(&s.SignedInAt), whole(&s.JoinedAt),
	}
}

// Student finds a student by id.
func (q Queries) Student(ctx context.Context, id int64) (Student, error) {
	return one(ctx, q, studentFields, selectStudents+` WHERE s.id = $1`, id)
}

// StudentByCode finds a student by sign-in code.
func (q Queries) StudentByCode(ctx context.Context, sealedCode []byte) (Student, error) {
	return one(ctx, q, studentFields, selectStudents+` WHERE s.sealed_code = $1`, sealedCode)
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
	Name   string // empty unless a guardian lets it be public
	School string
}

func (q Queries) listings(ctx context.Context, ids []int64) (map[int64]Listing, error) {
	type row struct {
		id int64
		Listing
	}
	listings := make(map[int64]Listing, len(ids))
	return listings, each(ctx, q, func(r *row) []any { return []any{whole(&r.id), &r.Name, &r.School} }, func(r row) error {
		listings[r.id] = r.Listing
		return nil
	}, `
		SELECT s.id, CASE WHEN s.public_name THEN s.name ELSE '' END, schools.name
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

// AddStudents stores new students.
func (tx *Tx) AddStudents(ctx context.Context, students []Student) error {
	const insert = `
		INSERT INTO students (campaign_id, school_id, class, number, number_hash, name,
		                      sealed_code, consented_at, public_name, signed_in_at, joined_at)`
	return insertAll(ctx, tx, insert, students, func(s Student) []any {
		return []any{
			s.CampaignID, s.SchoolID, s.Class, s.Number, s.NumberHash, s.Name,
			s.SealedCode, s.ConsentedAt, s.PublicName, s.ConsentedAt, s.JoinedAt,
		}
	})
}

// PlaceStudent stores a student's school, class, number and name.
func (tx *Tx) PlaceStudent(ctx context.Context, s Student) error {
	return tx.exec(ctx, `
		UPDATE students SET school_id = $1, class = $2, number = $3, number_hash = $4, name = $5
		WHERE id = $6`, s.SchoolID, s.Class, s.Number, s.NumberHash, s.Name, s.ID)
}

// Consent records a guardian's choices. The time of the first consent is kept.
func (tx *Tx) Consent(ctx context.Context, studentID, at int64, publicName bool) error {
	return tx.exec(ctx, `
		UPDATE students
		SET consented_at = CASE WHEN consented_at = 0 THEN $1 ELSE consented_at END, public_name = $2
		WHERE id = $3`, at, publicName, studentID)
}

// RevokeStudentSessions signs a student out on every device.
func (tx *Tx) RevokeStudentSessions(ctx context.Context, studentID int64) error {
	return tx.exec(ctx, `UPDATE students SET session_version = session_version + 1 WHERE id = $1`, studentID)
}

// DeleteStudent removes a student with their ledger, and takes them off every board and page.
func (tx *Tx) DeleteStudent(ctx context.Context, s Student, at int64) error {
	return errors.Join(
		tx.TouchRoster(ctx, s.CampaignID),
		tx.ExpirePages(ctx, s.CampaignID),
		tx.exec(ctx, `DELETE FROM students WHERE id = $1`, s.ID),
		tx.MarkChanged(ctx, s.CampaignID, at, s.ID))
}
