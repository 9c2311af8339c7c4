package rosters

import (
	"context"
	"slices"

	"daka/services/input"
	"daka/services/problem"
	"daka/services/secret"
	"daka/services/store"
)

// TypedSchool reads the field "school" of a form, as an import would spell it.
func TypedSchool(check *input.Checker, text string) string {
	return check.Required("school", tidyChinese(text), maxSchool)
}

// TypedClass reads the field "class".
func TypedClass(check *input.Checker, text string) string {
	return check.Required("class", tidyChinese(text), maxClass)
}

// TypedName reads the field "name".
func TypedName(check *input.Checker, text string) string {
	return check.Required("name", tidyChinese(text), maxName)
}

// TypedNumber reads the optional field "student_no", and protects a national ID.
func TypedNumber(check *input.Checker, keys *secret.Keys, text string) (number, hash string) {
	return protectNumber(keys, check.Optional(numberKey, text, maxNumber))
}

// SameSpelling reports whether two names differ only in case, width or spaces.
func SameSpelling(a, b string) bool { return Folded(a) == Folded(b) }

// Seat readies a student for a place in their school: it gives the class its stored spelling, and
// refuses a number, or without numbers a name, that a classmate has. Call it before storing one
// student; it also makes any import that was planned earlier look again.
func Seat(ctx context.Context, tx *store.Tx, student *store.Student) error {
	// This locks the campaign, so two callers can't both take one seat.
	if err := tx.TouchRoster(ctx, student.CampaignID); err != nil {
		return err
	}
	others, err := tx.StudentsOfSchool(ctx, student.SchoolID)
	if err != nil {
		return err
	}
	others = slices.DeleteFunc(others, func(other store.Student) bool {
		return other.ID == student.ID || !SameSpelling(other.Class, student.Class)
	})
	person := enrolled(*student).Person
	for _, other := range others {
		student.Class = other.Class
		switch {
		case student.Number != "" && enrolled(other).numberID() == person.numberID():
			return problem.InField(numberKey, "number_taken")
		case student.Number == "" && SameSpelling(other.Name, student.Name):
			return problem.InField(nameKey, "name_taken")
		}
	}
	return nil
}
