package rosters

import (
	"context"
	"slices"

	"daka/services/problem"
	"daka/services/spelling"
	"daka/services/store"
)

// Classmates gives a student's class its stored spelling, and returns the others who are in it under any spelling.
// Call it before storing one student; it also makes any import that was planned earlier look again.
func Classmates(ctx context.Context, tx *store.Tx, student *store.Student) ([]store.Student, error) {
	// This locks the campaign, so two callers can't both take one seat.
	if err := tx.Edited(ctx, student.CampaignID, store.RosterEdit()); err != nil {
		return nil, err
	}
	classes, err := tx.Classes(ctx, student.SchoolID)
	class, found := classes.Find(student.Class)
	if err != nil || !found {
		return nil, err
	}
	student.Class = class.Label
	others, err := tx.StudentsOfClasses(ctx, classes.Twins(class)...)
	return slices.DeleteFunc(others, func(other store.Student) bool { return other.ID == student.ID }), err
}

// Holder returns the classmate who has a student's number.
func Holder(classmates []store.Student, student store.Student) (store.Student, bool) {
	number := student.NumberKey()
	return firstOf(classmates, func(other store.Student) bool {
		return number != "" && other.Class == student.Class && other.NumberKey() == number
	})
}

// Namesake returns a classmate who has a student's name.
func Namesake(classmates []store.Student, student store.Student) (store.Student, bool) {
	return firstOf(classmates, func(other store.Student) bool { return spelling.Same(other.Name, student.Name) })
}

func firstOf(students []store.Student, test func(store.Student) bool) (store.Student, bool) {
	if at := slices.IndexFunc(students, test); at >= 0 {
		return students[at], true
	}
	return store.Student{}, false
}

// Seat is Classmates for a student who must be told from them: it refuses a number, or without one a name, that one has.
func Seat(ctx context.Context, tx *store.Tx, student *store.Student) error {
	classmates, err := Classmates(ctx, tx, student)
	if _, taken := Holder(classmates, *student); taken {
		return problem.InField(numberKey, "number_taken")
	}
	if _, taken := Namesake(classmates, *student); taken && student.Number == "" {
		return problem.InField(nameKey, "name_taken")
	}
	return err
}
