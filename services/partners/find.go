package partners

import (
	"context"
	"errors"
	"slices"

	"daka/services/input"
	"daka/services/rosters"
	"daka/services/secret"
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
	schools    map[string]int64 // by folded name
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
	person := rosters.Person{School: rosters.TypedSchool(&check, who.School)}
	if input.Tidy(who.Class) != "" {
		person.Class = rosters.TypedClass(&check, who.Class)
	}
	if person.Number, person.NumberHash = rosters.TypedNumber(&check, f.service.Keys, who.Number); person.Number == "" {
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
	student, err := f.service.DB.StudentByCode(ctx, f.service.Keys.Seal(code))
	if errors.Is(err, store.ErrNotFound) || err == nil && student.CampaignID != f.campaignID {
		return nil, nil
	}
	return []store.Student{student}, err
}

func (f *finder) byNumber(ctx context.Context, person rosters.Person) ([]store.Student, error) {
	if f.schools == nil {
		schools, err := f.service.DB.Schools(ctx, f.campaignID)
		if err != nil {
			return nil, err
		}
		f.schools = make(map[string]int64, len(schools))
		for _, school := range schools {
			f.schools[rosters.Folded(school.Name)] = school.ID
		}
	}
	schoolID, known := f.schools[rosters.Folded(person.School)]
	if !known {
		return nil, nil
	}
	students, err := f.service.DB.StudentsByNumber(ctx, schoolID, person.Number)
	return slices.DeleteFunc(students, func(student store.Student) bool {
		return person.NumberHash != "" && student.NumberHash != person.NumberHash ||
			person.Class != "" && !rosters.SameSpelling(student.Class, person.Class)
	}), err
}
