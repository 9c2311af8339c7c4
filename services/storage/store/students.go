package store

import (
	"context"

	"daka/services/domain/model"
)

const selectStudents = `
	SELECT s.id, s.campaign_id, s.school_id, schools.name, classes.label, s.number, s.number_hash, s.name,
	       children.sealed_code, children.session_version + s.version_shift,
	       s.consented_at, s.public_name, s.disqualified, s.signed_in_at, s.joined_at, s.child_id, classes.grade
	FROM students s
	JOIN schools ON schools.id = s.school_id
	JOIN classes ON classes.id = s.class_id
	JOIN children ON children.id = s.child_id`

func studentFields(s *model.Student) []any {
	return []any{
		intColumn(&s.ID), intColumn(&s.CampaignID), intColumn(&s.SchoolID), &s.School, &s.Class, &s.Number, &s.NumberHash, &s.Name,
		&s.EncryptedCode, intColumn(&s.SessionVersion), intColumn(&s.ConsentedAt), &s.PublicName, &s.Disqualified,
		intColumn(&s.SignedInAt), intColumn(&s.JoinedAt), intColumn(&s.ChildID), intColumn(&s.Grade),
	}
}

// Student finds a student by id.
func (q Queries) Student(ctx context.Context, id int64) (model.Student, error) {
	return one(ctx, q, studentFields, selectStudents+` WHERE s.id = $1`, id)
}

// StudentsByID returns students by ID. It skips IDs that don't exist.
func (q Queries) StudentsByID(ctx context.Context, ids []int64) (map[int64]model.Student, error) {
	students := make(map[int64]model.Student, len(ids))
	err := each(ctx, q, studentFields, func(s model.Student) error {
		students[s.ID] = s
		return nil
	}, selectStudents+` WHERE s.id`+q.dialect.in("$1"), q.dialect.list(ids))
	return students, err
}

func (q Queries) listings(ctx context.Context, ids []int64) (map[int64]model.BoardListing, error) {
	type row struct {
		id int64
		model.BoardListing
	}
	listings := make(map[int64]model.BoardListing, len(ids))
	fields := func(r *row) []any {
		return []any{intColumn(&r.id), &r.Name, &r.School, intColumn(&r.SchoolID), intColumn(&r.ClassID)}
	}
	return listings, each(ctx, q, fields, func(r row) error {
		listings[r.id] = r.BoardListing
		return nil
	}, `
		SELECT s.id, CASE WHEN s.public_name THEN s.name ELSE '' END, schools.name, s.school_id, s.class_id
		FROM students s JOIN schools ON schools.id = s.school_id
		WHERE NOT s.disqualified AND s.id`+q.dialect.in("$1"), q.dialect.list(ids))
}

// EachStudent visits a campaign's students in the order that they were added.
func (q Queries) EachStudent(ctx context.Context, campaignID int64, visit func(model.Student) error) error {
	return each(ctx, q, studentFields, visit, selectStudents+` WHERE s.campaign_id = $1 ORDER BY s.id`, campaignID)
}

// StudentsOfSchool lists one school's students in the order that they were added.
func (q Queries) StudentsOfSchool(ctx context.Context, schoolID int64) ([]model.Student, error) {
	return all(ctx, q, studentFields, selectStudents+` WHERE s.school_id = $1 ORDER BY s.id`, schoolID)
}

// StudentsOfClasses lists the students of some classes in the order that they were added.
func (q Queries) StudentsOfClasses(ctx context.Context, classes ...model.Class) ([]model.Student, error) {
	ids := make([]int64, len(classes))
	for i, class := range classes {
		ids[i] = class.ID
	}
	return all(ctx, q, studentFields, selectStudents+` WHERE s.class_id`+q.dialect.in("$1")+` ORDER BY s.id`, q.dialect.list(ids))
}

// StudentIDs lists a campaign's students in the order that they were added.
func (q Queries) StudentIDs(ctx context.Context, campaignID int64) ([]int64, error) {
	return all(ctx, q, singleColumn[int64], `SELECT id FROM students WHERE campaign_id = $1 ORDER BY id`, campaignID)
}

// LockStudents locks students against other writers, and returns the IDs that exist. Every writer locks in order of ID, so two can't
// deadlock.
func (tx *Tx) LockStudents(ctx context.Context, ids ...int64) ([]int64, error) {
	return all(ctx, tx.Queries, singleColumn[int64],
		`SELECT id FROM students WHERE id`+tx.dialect.in("$1")+` ORDER BY id`+tx.dialect.lockRows,
		tx.dialect.list(ids))
}

// AddStudents stores new students, each with a new child. It adds any class that the school doesn't have in exactly that spelling.
func (tx *Tx) AddStudents(ctx context.Context, students []model.Student) error {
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
		if key := (place{schoolID: s.SchoolID, class: s.Class}); classIDs[key] == 0 {
			if classIDs[key], err = tx.ensureClass(ctx, s.SchoolID, s.Class); err != nil {
				return err
			}
		}
	}
	const insert = `
		INSERT INTO students (campaign_id, school_id, class_id, child_id, number, number_hash, name,
		                      consented_at, public_name, signed_in_at, joined_at, added_at, arrived_on)`
	return insertAll(ctx, tx, insert, students, func(s model.Student) []any {
		classID := classIDs[place{schoolID: s.SchoolID, class: s.Class}]
		return []any{
			s.CampaignID, s.SchoolID, classID, childIDs[string(s.EncryptedCode)], s.Number, s.NumberHash, s.Name,
			s.ConsentedAt, s.PublicName, s.ConsentedAt, s.JoinedAt, s.AddedAt, int64(s.ArrivedOn),
		}
	})
}

// PlaceStudent stores a student's school, class, number and name.
func (tx *Tx) PlaceStudent(ctx context.Context, s model.Student) error {
	classID, err := tx.ensureClass(ctx, s.SchoolID, s.Class)
	if err != nil {
		return err
	}
	return tx.exec(ctx, `
		UPDATE students SET school_id = $1, class_id = $2, number = $3, number_hash = $4, name = $5
		WHERE id = $6`, s.SchoolID, classID, s.Number, s.NumberHash, s.Name, s.ID)
}

// Consent records a guardian's choices. The time of the first consent is kept, with the admission of the phone that gave it.
func (tx *Tx) Consent(ctx context.Context, studentID, at int64, publicName bool, admissionID int64) error {
	return tx.exec(ctx, `
		UPDATE students
		SET consented_at = CASE WHEN consented_at = 0 THEN $1 ELSE consented_at END, public_name = $2,
		    consent_admission_id = CASE WHEN consented_at = 0 THEN $4 ELSE consent_admission_id END,
		    name_admission_id = CASE WHEN public_name THEN name_admission_id ELSE $4 END
		WHERE id = $3`, at, publicName, studentID, admissionID)
}

// SetDisqualified takes a student off every board, or puts them back.
func (tx *Tx) SetDisqualified(ctx context.Context, studentID int64, disqualified bool) error {
	return tx.exec(ctx, `UPDATE students SET disqualified = $1 WHERE id = $2`, disqualified, studentID)
}

// RecordSignIn keeps the time of a student's first sign-in.
func (tx *Tx) RecordSignIn(ctx context.Context, studentID, at int64) error {
	return tx.exec(ctx, `UPDATE students SET signed_in_at = $1 WHERE id = $2 AND signed_in_at = 0`, at, studentID)
}

// JoinedStudents lists one page of a campaign's students who came by a join link, the newest first.
func (q Queries) JoinedStudents(ctx context.Context, campaignID int64, page int) (model.Paged[model.Student], error) {
	limit, offset := model.PageBounds(page)
	return paged(ctx, q, page, studentFields, selectStudents+`
		WHERE s.campaign_id = $1 AND s.joined_at <> 0
		ORDER BY s.joined_at DESC, s.id DESC LIMIT $2 OFFSET $3`, campaignID, limit, offset)
}

// StudentsByNumber finds a school's students by number, whatever its case and spaces.
func (q Queries) StudentsByNumber(ctx context.Context, schoolID int64, number string) ([]model.Student, error) {
	return all(ctx, q, studentFields,
		selectStudents+` WHERE s.school_id = $1 AND lower(replace(s.number, ' ', '')) = lower(replace($2, ' ', ''))`,
		schoolID, number)
}
