package partners

import (
	"context"
	"errors"
	"slices"

	"daka/services/domain/model"
	"daka/services/domain/normalize"
	"daka/services/platform/input"
	"daka/services/platform/secret"
	"daka/services/storage/store"
)

// Who names a student, by sign-in code or else by school and number. Class is for numbers that repeat.
type Who struct {
	Code, School, Class, Number string
}

// finder finds the students of one call. It reads the campaign's schools once, but never its roster.
type finder struct {
	service    *Service
	campaignID int64
	schools    map[string]model.NamedSchool // by folded name
	classes    map[int64]model.Classes      // by school
}

// find returns every student who fits.
func (f *finder) find(ctx context.Context, who Who) ([]model.Student, error) {
	var check input.Checker
	if who.Code != "" {
		if who.School+who.Class+who.Number != "" {
			check.Fail("code", "partner_code_alone")
			return nil, check.Problems
		}
		return f.byCode(ctx, who.Code)
	}
	person := model.Student{School: normalize.TypedSchool(&check, who.School)}
	if input.Tidy(who.Class) != "" {
		person.Class = normalize.TypedClass(&check, who.Class)
	}
	if person.Number, person.NumberHash = normalize.TypedNumber(&check, f.service.Keys, who.Number); person.Number == "" {
		check.Fail("student_no", "required")
	}
	if err := check.Problems.Err(); err != nil {
		return nil, err
	}
	return f.byNumber(ctx, person)
}

func (f *finder) byCode(ctx context.Context, typed string) ([]model.Student, error) {
	// A child's slip of the finger mustn't refuse a whole batch, so a malformed code is merely unknown.
	code, ok := secret.ParseCode(typed)
	if !ok {
		return nil, nil
	}
	student, err := f.service.DB.StudentByCodeIn(ctx, f.campaignID, f.service.Keys.Encrypt(code))
	if errors.Is(err, store.ErrNotFound) {
		return nil, nil
	}
	return []model.Student{student}, err
}

func (f *finder) byNumber(ctx context.Context, person model.Student) (students []model.Student, err error) {
	if f.schools == nil {
		if f.schools, err = f.service.DB.SchoolsByName(ctx, f.campaignID); err != nil {
			return nil, err
		}
	}
	school, known := f.schools[normalize.Folded(person.School)]
	if !known {
		return nil, nil
	}
	students, err = f.service.DB.StudentsByNumber(ctx, school.ID, person.Number)
	students = slices.DeleteFunc(students, func(s model.Student) bool { return person.NumberHash != "" && s.NumberHash != person.NumberHash })
	if err != nil || person.Class == "" || len(students) == 0 {
		return students, err
	}
	class, err := f.storedLabel(ctx, school, person.Class, students)
	return slices.DeleteFunc(students, func(s model.Student) bool { return s.Class != class || class == "" }), err
}

// storedLabel reads the school's classes only if no candidate's is spelt just so.
func (f *finder) storedLabel(
	ctx context.Context, school model.NamedSchool, label string, candidates []model.Student,
) (_ string, err error) {
	if school.Closed == "" && slices.ContainsFunc(candidates, func(s model.Student) bool { return s.Class == label }) {
		return label, nil
	}
	if f.classes == nil {
		f.classes = map[int64]model.Classes{}
	}
	if f.classes[school.ID] == nil {
		f.classes[school.ID], err = f.service.DB.Classes(ctx, school.ID)
	}
	class, _ := school.FollowClass(f.classes[school.ID], label)
	return class.Label, err
}
