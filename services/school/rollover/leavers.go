package rollover

import (
	"fmt"
	"slices"

	"daka/services/domain/model"
	"daka/services/domain/normalize"
)

// TopGrade is the schools in which Grade is the highest. It leaves them, unless they keep it.
type TopGrade struct {
	Grade   int
	Schools []TopOfSchool
}

// TopOfSchool is one school's top grade.
type TopOfSchool struct {
	SchoolID int64
	School   string
	Children int
	Kept     bool
}

// Field names the box that keeps the grade in all these schools.
func (t TopGrade) Field() string { return fmt.Sprint("keep_grade_", t.Grade) }

// Field names the box that keeps this school's top grade.
func (t TopOfSchool) Field() string { return fmt.Sprint("keep_school_", t.SchoolID) }

// CanStay reports whether there is a grade to move up to.
func (t TopGrade) CanStay() bool { return t.Grade < normalize.LastGrade }

// Split returns the schools that lose the grade, and those that keep it.
func (t TopGrade) Split() (losing, keeping []TopOfSchool) {
	for _, school := range t.Schools {
		if school.Kept {
			keeping = append(keeping, school)
		} else {
			losing = append(losing, school)
		}
	}
	return losing, keeping
}

// withoutLeavers removes the classes of a school's top grade unless the form keeps them, and lists the school in p.Tops.
func (p *Plan) withoutLeavers(school model.School, classes model.Classes, members map[int64][]int64) model.Classes {
	grade := 0
	for _, class := range classes {
		grade = max(grade, class.Grade)
	}
	if grade == 0 {
		return classes
	}
	at, found := slices.BinarySearchFunc(p.Tops, grade, func(top TopGrade, grade int) int { return top.Grade - grade })
	if !found {
		p.Tops = slices.Insert(p.Tops, at, TopGrade{Grade: grade})
	}
	top, own := &p.Tops[at], TopOfSchool{SchoolID: school.ID, School: school.Name}
	own.Kept = top.CanStay() && (p.request.form[top.Field()] != "" || p.request.form[own.Field()] != "")
	for _, class := range classes {
		if class.Grade == grade {
			own.Children += len(members[class.ID])
		}
	}
	top.Schools = append(top.Schools, own)
	if own.Kept {
		return classes
	}
	return slices.DeleteFunc(classes, func(class model.Class) bool { return class.Grade == grade })
}

// Doubtful lists the classes that may hide a school's real graduates: nobody gave their grade, and their school loses a grade in which
// schools don't usually end.
func (p Plan) Doubtful() []UnstatedClass {
	const primary, junior = 6, 9
	early := map[int64]bool{}
	for _, top := range p.Tops {
		for _, school := range top.Schools {
			early[school.SchoolID] = !school.Kept && top.CanStay() && top.Grade != primary && top.Grade != junior
		}
	}
	return slices.DeleteFunc(slices.Clone(p.Unstated), func(class UnstatedClass) bool { return class.Chosen || !early[class.SchoolID] })
}
