package store

import (
	"context"
	"errors"

	"daka/services/domain/model"
	"daka/services/domain/normalize"
)

// classInUse is true for a class that has a student or a teacher.
const classInUse = `(
	EXISTS (SELECT 1 FROM students WHERE class_id = classes.id) OR EXISTS (SELECT 1 FROM grants WHERE class_id = classes.id))`

// Classes lists the classes of a school that have a student or a teacher.
func (q Queries) Classes(ctx context.Context, schoolID int64) (model.Classes, error) {
	classes, err := q.classes(ctx, `classes.school_id = $1 AND `+classInUse, schoolID)
	if err != nil {
		return nil, err
	}
	return classes.Sorted(), nil
}

// ClassesBySchool is like Classes for each school of a scope, but lists classes in the order that they were added.
func (q Queries) ClassesBySchool(ctx context.Context, scope model.Scope) (map[int64]model.Classes, error) {
	classes, err := q.classes(ctx, `classes.school_id IN (SELECT id FROM schools WHERE campaign_id = $1 AND (id = $2 OR $2 = 0))
		AND `+classInUse, scope.CampaignID, scope.SchoolID)
	if err != nil {
		return nil, err
	}
	bySchool := map[int64]model.Classes{}
	for _, class := range classes {
		bySchool[class.SchoolID] = append(bySchool[class.SchoolID], class)
	}
	return bySchool, nil
}

func (q Queries) classes(ctx context.Context, where string, args ...any) (classes model.Classes, err error) {
	type row struct {
		model.Class
		former string
	}
	rowFields := func(r *row) []any {
		return []any{&r.ID, &r.SchoolID, &r.Label, &r.Grade, &r.Number, &r.Students, &r.former}
	}
	err = each(ctx, q, rowFields, func(r row) error {
		if len(classes) == 0 || classes[len(classes)-1].ID != r.ID {
			r.Parsed = normalize.ParseClass(r.Label)
			classes = append(classes, r.Class)
		}
		if last := &classes[len(classes)-1]; r.former != "" {
			last.Former = append(last.Former, r.former)
		}
		return nil
	}, `SELECT classes.id, classes.school_id, classes.label, classes.grade, classes.number,
		       (SELECT count(*) FROM students WHERE class_id = classes.id), coalesce(former.label, '')
		FROM classes LEFT JOIN former_labels former ON former.class_id = classes.id
		WHERE `+where+` ORDER BY classes.id`, args...)
	return classes, err
}

// KnownClasses lists the labels of a school's Classes.
func (q Queries) KnownClasses(ctx context.Context, schoolID int64) ([]string, error) {
	classes, err := q.Classes(ctx, schoolID)
	if err != nil {
		return nil, err
	}
	return classes.Labels(), nil
}

// ensureClass returns the ID of the class with exactly that label, and adds the class if it is missing.
func (tx *Tx) ensureClass(ctx context.Context, schoolID int64, label string) (int64, error) {
	id, err := one(ctx, tx.Queries, singleColumn[int64],
		`SELECT id FROM classes WHERE school_id = $1 AND label = $2`+tx.dialect.shareRows, schoolID, label)
	if !errors.Is(err, ErrNotFound) {
		return id, err
	}
	parsed := normalize.ParseClass(label)
	return one(ctx, tx.Queries, singleColumn[int64], `
		INSERT INTO classes (school_id, label, grade, number) VALUES ($1, $2, $3, $4)
		ON CONFLICT (school_id, label) DO UPDATE SET label = excluded.label
		RETURNING id`, schoolID, label, parsed.Grade, parsed.Number)
}

// SaveClass stores a class's school, label, grade and number. Its students, teachers and granted days follow it.
func (tx *Tx) SaveClass(ctx context.Context, c model.Class) error {
	if err := tx.moveJoinRequests(ctx, c.ID, c); err != nil {
		return err
	}
	// An unused class may still hold the label, and places that a lock keeps.
	unused, err := all(ctx, tx.Queries, singleColumn[int64],
		`SELECT id FROM classes WHERE school_id = $2 AND label = $3 AND id <> $1 AND NOT `+classInUse, c.ID, c.SchoolID, c.Label)
	if err != nil {
		return err
	}
	for _, id := range unused {
		if err := tx.mergePlaces(ctx, id, c.ID); err != nil {
			return err
		}
		if err := tx.exec(ctx, `DELETE FROM classes WHERE id = $1`, id); err != nil {
			return err
		}
	}
	err = tx.exec(ctx, `
		INSERT INTO former_labels (class_id, label) SELECT id, label FROM classes WHERE id = $1 AND label <> $2
		ON CONFLICT DO NOTHING`, c.ID, c.Label)
	if err != nil {
		return err
	}
	err = tx.exec(ctx, `UPDATE classes SET school_id = $2, label = $3, grade = $4, number = $5 WHERE id = $1`,
		c.ID, c.SchoolID, c.Label, c.Grade, c.Number)
	if err != nil {
		return err
	}
	return tx.execEach(ctx, []any{c.ID, c.SchoolID},
		`UPDATE students SET school_id = $2 WHERE class_id = $1 AND school_id <> $2`,
		`UPDATE day_grants SET school_id = $2 WHERE class_id = $1`,
		`UPDATE grants SET school_id = $2 WHERE class_id = $1`)
}

// ShareTeachers makes a class's teachers also teach the class with another label, which it adds if it is missing.
func (tx *Tx) ShareTeachers(ctx context.Context, from model.Class, label string) (model.Class, error) {
	id, err := tx.ensureClass(ctx, from.SchoolID, label)
	if err != nil {
		return model.Class{}, err
	}
	return model.Class{ID: id, SchoolID: from.SchoolID, Label: label}, tx.exec(ctx, `
		INSERT INTO grants (staff_id, school_id, class_id) SELECT staff_id, school_id, CAST($2 AS BIGINT) FROM grants WHERE class_id = $1
		ON CONFLICT DO NOTHING`, from.ID, id)
}

// MergeClasses gives a class's students, teachers, labels and places to another, and removes it.
func (tx *Tx) MergeClasses(ctx context.Context, from, into model.Class) error {
	if err := tx.moveJoinRequests(ctx, from.ID, into); err != nil {
		return err
	}
	for _, label := range append(from.Former, from.Label) {
		err := tx.exec(ctx, `INSERT INTO former_labels (class_id, label) VALUES ($1, $2) ON CONFLICT DO NOTHING`, into.ID, label)
		if err != nil {
			return err
		}
	}
	if err := tx.mergePlaces(ctx, from.ID, into.ID); err != nil {
		return err
	}
	err := tx.execEach(ctx, []any{from.ID, into.ID},
		`UPDATE classes SET listed = TRUE WHERE id = $2 AND (SELECT listed FROM classes WHERE id = $1)`,
		// A teacher of both classes keeps one grant.
		`DELETE FROM grants WHERE class_id = $1 AND staff_id IN (SELECT staff_id FROM grants WHERE class_id = $2)`)
	if err != nil {
		return err
	}
	err = tx.execEach(ctx, []any{from.ID, into.ID, into.SchoolID},
		`UPDATE students SET class_id = $2, school_id = $3 WHERE class_id = $1`,
		`UPDATE grants SET class_id = $2, school_id = $3 WHERE class_id = $1`)
	if err != nil {
		return err
	}
	if err := tx.mergePicks(ctx, PickedClass, from.ID, into.ID); err != nil {
		return err
	}
	if err := tx.mergeClassLinks(ctx, from.ID, into.ID); err != nil {
		return err
	}
	if err := tx.mergePrintedClass(ctx, from, into.ID); err != nil {
		return err
	}
	return tx.exec(ctx, `DELETE FROM classes WHERE id = $1`, from.ID)
}

// ClassesToJoin lists the classes that staff have entered for a school, by grade and number.
func (q Queries) ClassesToJoin(ctx context.Context, schoolID int64) ([]string, error) {
	classes, err := q.classes(ctx, `classes.school_id = $1 AND classes.label <> '' AND (
		EXISTS (SELECT 1 FROM students WHERE class_id = classes.id AND joined_at = 0) OR
		EXISTS (SELECT 1 FROM grants WHERE class_id = classes.id))`, schoolID)
	if err != nil {
		return nil, err
	}
	return classes.Sorted().Labels(), nil
}
