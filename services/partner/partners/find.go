package partners

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"daka/services/domain/model"
	"daka/services/domain/normalize"
	"daka/services/platform/input"
	"daka/services/platform/secret"
	"daka/services/storage/store"
)

// Who identifies a student by sign-in code, or else by school and number. Class tells apart students with the same number.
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

// find returns every student who matches.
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
	// One child's typing mistake must not fail a whole batch, so a malformed code counts as unknown.
	code, ok := secret.ParseCode(typed)
	if !ok {
		return nil, nil
	}
	student, err := f.service.DB.StudentByCodeIn(ctx, f.campaignID, f.service.Keys.Encrypt(code))
	if errors.Is(err, store.ErrNotFound) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("finding a student by code: %w", err)
	}
	return []model.Student{student}, nil
}

func (f *finder) byNumber(ctx context.Context, person model.Student) (students []model.Student, err error) {
	if f.schools == nil {
		if f.schools, err = f.service.DB.SchoolsByName(ctx, f.campaignID); err != nil {
			return nil, fmt.Errorf("listing schools: %w", err)
		}
	}
	school, known := f.schools[normalize.Folded(person.School)]
	if !known {
		return nil, nil
	}
	students, err = f.service.DB.StudentsByNumber(ctx, school.ID, person.Number)
	if err != nil {
		return nil, fmt.Errorf("finding students by number: %w", err)
	}
	if person.NumberHash != "" {
		students = slices.DeleteFunc(students, func(s model.Student) bool { return s.NumberHash != person.NumberHash })
	}
	if person.Class == "" || len(students) == 0 {
		return students, nil
	}
	class, err := f.storedLabel(ctx, school, person.Class, students)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(students, func(s model.Student) bool { return s.Class != class || class == "" }), nil
}

// storedLabel returns the school's own spelling of a class. It loads the classes only if no candidate's class is spelt exactly as label.
func (f *finder) storedLabel(ctx context.Context, school model.NamedSchool, label string, candidates []model.Student) (string, error) {
	if school.Closed == "" && slices.ContainsFunc(candidates, func(s model.Student) bool { return s.Class == label }) {
		return label, nil
	}
	if f.classes == nil {
		f.classes = map[int64]model.Classes{}
	}
	if f.classes[school.ID] == nil {
		classes, err := f.service.DB.Classes(ctx, school.ID)
		if err != nil {
			return "", fmt.Errorf("listing classes: %w", err)
		}
		f.classes[school.ID] = classes
	}
	class, _ := school.FollowClass(f.classes[school.ID], label)
	return class.Label, nil
}
