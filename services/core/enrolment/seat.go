// Package enrolment places a student in a class, and finds students and schools by typed text.
package enrolment

import (
	"context"
	"fmt"
	"slices"

	"daka/services/domain/model"
	"daka/services/domain/normalize"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

// Classmates sets student.Class to the class's stored spelling, and returns the other students in it under any spelling.
// Call it before storing one student. It also makes any import that was planned earlier plan again.
func Classmates(ctx context.Context, tx *store.Tx, student *model.Student) ([]model.Student, error) {
	// This locks the campaign, so two callers can't both take the same number or name.
	if err := tx.Edited(ctx, student.CampaignID, store.RosterEdit()); err != nil {
		return nil, err
	}
	classes, err := tx.Classes(ctx, student.SchoolID)
	if err != nil {
		return nil, fmt.Errorf("loading the school's classes: %w", err)
	}
	class, found := classes.Find(student.Class)
	if !found {
		return nil, nil
	}
	student.Class = class.Label
	others, err := tx.StudentsOfClasses(ctx, classes.Twins(class)...)
	if err != nil {
		return nil, fmt.Errorf("loading the classmates: %w", err)
	}
	return slices.DeleteFunc(others, func(other model.Student) bool { return other.ID == student.ID }), nil
}

// Holder returns the classmate who has a student's number.
func Holder(classmates []model.Student, student model.Student) (model.Student, bool) {
	number := student.NumberKey()
	return firstOf(classmates, func(other model.Student) bool {
		return number != "" && other.Class == student.Class && other.NumberKey() == number
	})
}

// Namesake returns a classmate who has a student's name.
func Namesake(classmates []model.Student, student model.Student) (model.Student, bool) {
	return firstOf(classmates, func(other model.Student) bool { return normalize.Same(other.Name, student.Name) })
}

func firstOf(students []model.Student, test func(model.Student) bool) (model.Student, bool) {
	if at := slices.IndexFunc(students, test); at >= 0 {
		return students[at], true
	}
	return model.Student{}, false
}

// Seat calls Classmates, and refuses a student who couldn't be told from one of them: one with the same number or, if the
// student has no number, the same name.
func Seat(ctx context.Context, tx *store.Tx, student *model.Student) error {
	classmates, err := Classmates(ctx, tx, student)
	if err != nil {
		return err
	}
	if _, taken := Holder(classmates, *student); taken {
		return problem.InField("student_no", "number_taken")
	}
	if _, taken := Namesake(classmates, *student); taken && student.Number == "" {
		return problem.InField("name", "name_taken")
	}
	return nil
}
