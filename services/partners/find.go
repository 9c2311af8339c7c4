package partners

import (
	"context"
	"errors"
	"slices"

	"daka/services/input"
	"daka/services/rosters"
	"daka/services/secret"
	"daka/services/spelling"
	"daka/services/store"
)

// Who names a student, by sign-in code or else by school and number. Class is for numbers that repeat.
type Who struct {
	Code, School, Class, Number string
}

// finder finds the students of one call. It reads the campaign's schools once, but never its roster.
type finder struct {
	service    *Service
	campaignID int64
	schools    map[string]store.NamedSchool // by folded name
	classes    map[int64]store.Classes      // by school
}

// find returns every student who fits.
func (f *finder) find(ctx context.Context, who Who) ([]store.Student, error) {
	var check input.Checker
	if who.Code != "" {
		if who.School+who.Class+who.Number != "" {
			check.Fail("code", "partner_code_alone")
			return nil, check.Problems
		}
		return f.byCode(ctx, who.Code)
	}
	person := rosters.Person{School: spelling.TypedSchool(&check, who.School)}
	if input.Tidy(who.Class) != "" {
		person.Class = spelling.TypedClass(&check, who.Class)
	}
	if person.Number, person.NumberHash = spelling.TypedNumber(&check, f.service.Keys, who.Number); person.Number == "" {
		check.Fail("student_no", "required")
	}
	if err := check.Problems.Err(); err != nil {
		return nil, err
	}
	return f.byNumber(ctx, person)
}

func (f *finder) byCode(ctx context.Context, typed string) ([]store.Student, error) {
	// A child's slip of the finger mustn't refuse a whole batch, so a malformed code is merely unknown.
	code, ok := secret.ParseCode(typed)
	if !ok {
		return nil, nil
	}
	student, err := f.service.DB.StudentByCodeIn(ctx, f.campaignID, f.service.Keys.Seal(code))
	if errors.Is(err, store.ErrNotFound) {
		return nil, nil
	}
	return []store.Student{student}, err
}

func (f *finder) byNumber(ctx context.Context, person rosters.Person) (students []store.Student, err error) {
	if f.schools == nil {
		if f.schools, err = f.service.DB.SchoolsByName(ctx, f.campaignID); err != nil {
			return nil, err
		}
	}
	school, known := f.schools[spelling.Folded(person.School)]
	if !known {
		return nil, nil
	}
	students, err = f.service.DB.StudentsByNumber(ctx, school.ID, person.Number)
	students = slices.DeleteFunc(students, func(s store.Student) bool { return person.NumberHash != "" && s.NumberHash != person.NumberHash })
	if err != nil || person.Class == "" || len(students) == 0 {
		return students, err
	}
	class, err := f.storedLabel(ctx, school, person.Class, students)
	return slices.DeleteFunc(students, func(s store.Student) bool { return s.Class != class || class == "" }), err
}

// storedLabel reads the school's classes only if no candidate's is spelt just so.
func (f *finder) storedLabel(
	ctx context.Context, school store.NamedSchool, label string, candidates []store.Student,
) (_ string, err error) {
	if school.Closed == "" && slices.ContainsFunc(candidates, func(s store.Student) bool { return s.Class == label }) {
		return label, nil
	}
	if f.classes == nil {
		f.classes = map[int64]store.Classes{}
	}
	if f.classes[school.ID] == nil {
		f.classes[school.ID], err = f.service.DB.Classes(ctx, school.ID)
	}
	class, _ := school.FollowClass(f.classes[school.ID], label)
	return class.Label, err
}
