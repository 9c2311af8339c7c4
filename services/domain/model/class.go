package model

import (
	"slices"
	"strings"

	"daka/services/domain/normalize"
)

// Class is one class of a school.
type Class struct {
	ID, SchoolID  int64
	Label         string   // unique in the school; empty for the students who have no class
	Grade, Number int      // read from the label, or confirmed by staff; 0 if unknown
	Students      int      // how many students it has
	Former        []string // its earlier labels, and the labels of classes that were merged into it

	// Parsed is what Label itself says. The store fills it in.
	Parsed normalize.Class
}

// StatesGrade reports whether the grade comes from the label, and so needs nobody to confirm it.
func (c Class) StatesGrade() bool { return c.Parsed.Grade != 0 }

// Order returns the class's sort key, for normalize.SortClasses.
func (c Class) Order() normalize.Class {
	return normalize.Class{Grade: c.Grade, Number: c.Number, Rest: c.Parsed.Rest}
}

// confirmed returns the class in comparable form. If staff have confirmed the grade and number of a label such as 302, it equals the
// parsed form of 三(2)班.
func (c Class) confirmed() normalize.Class {
	if c.StatesGrade() || c.Grade == 0 || c.Number == 0 {
		return c.Parsed
	}
	return normalize.Class{Grade: c.Grade, Number: c.Number}
}

// IsAbridgedBy reports whether a label matches the class only by reading 401 as 四(1)班, or the reverse.
func (c Class) IsAbridgedBy(label string) bool {
	read := normalize.ParseClass(label)
	return c.Parsed != read && c.confirmed() != read && c.confirmed().Unabridged() == read.Unabridged()
}

// Classes are the classes of one school, sorted by grade and number.
type Classes []Class

// Labels returns the classes' labels.
func (all Classes) Labels() []string {
	labels := make([]string, len(all))
	for i, class := range all {
		labels[i] = class.Label
	}
	return labels
}

// first tries the tests in order, and returns the first class that passes one.
func (all Classes) first(tests ...func(Class) bool) (Class, bool) {
	for _, test := range tests {
		if at := slices.IndexFunc(all, test); at >= 0 {
			return all[at], true
		}
	}
	return Class{}, false
}

// Find returns the class that a label names, however it is spelt. The closest spelling wins.
func (all Classes) Find(label string) (Class, bool) {
	read := normalize.ParseClass(label)
	return all.first(
		func(c Class) bool { return c.Label == label },
		func(c Class) bool { return c.Parsed == read },
		func(c Class) bool { return c.confirmed() == read },
		func(c Class) bool { return c.confirmed().Unabridged() == read.Unabridged() })
}

// Follow is like Find, but also knows the labels that classes had before they were renamed or merged.
func (all Classes) Follow(label string) (Class, bool) {
	if class, found := all.Find(label); found {
		return class, true
	}
	read := normalize.ParseClass(label)
	return all.first(func(c Class) bool {
		return slices.ContainsFunc(c.Former, func(former string) bool { return normalize.ParseClass(former) == read })
	})
}

// Same reports whether two labels name one class, however each is spelt.
func (all Classes) Same(a, b string) bool {
	first, knowsFirst := all.Follow(a)
	second, knowsSecond := all.Follow(b)
	return knowsFirst && knowsSecond && first.confirmed() == second.confirmed() || normalize.ParseClass(a) == normalize.ParseClass(b)
}

// InGrade returns the classes of the whole grade that a label names, such as 三年级 or 2021级. It returns none for a class's own label.
func (all Classes) InGrade(label string) Classes {
	grade := normalize.ParseClass(label)
	if _, isClass := all.Follow(label); isClass || !grade.IsGrade() {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(all), func(c Class) bool {
		if grade.Grade == 0 {
			return !strings.HasPrefix(c.Parsed.Rest, grade.Rest)
		}
		return c.confirmed().Unabridged().Grade != grade.Grade && c.Grade != grade.Grade
	})
}

// HasStudentsIn reports whether a class with students has a label that differs from this one at most in case, width or spaces.
func (all Classes) HasStudentsIn(label string) bool {
	return slices.ContainsFunc(all, func(c Class) bool { return c.Students > 0 && normalize.Same(c.Label, label) })
}

// Twins returns a class together with the classes that differ from it only in spelling, which staff have yet to merge.
func (all Classes) Twins(class Class) Classes {
	return slices.DeleteFunc(slices.Clone(all), func(c Class) bool { return c.confirmed() != class.confirmed() })
}

// Sorted sorts the classes in place by grade and number, and returns them.
func (all Classes) Sorted() Classes {
	normalize.SortClasses(all, Class.Order)
	return all
}

// ClassSize is a class with the size of its roster. Final results store it as JSON.
type ClassSize struct {
	ID       int64  `json:"id"`
	SchoolID int64  `json:"school"`
	Label    string `json:"label"`
	Grade    int    `json:"grade"` // 0 if unknown
	Enrolled int64  `json:"enrolled"`
	Late     Intake `json:"late,omitempty"` // those of the enrolled who may count only from a later day
	Kept     Intake `json:"kept,omitempty"` // the size that a lock keeps for the class, if a student has left it
	// LateAtMidnight is Late without the entries that were made by hand since midnight.
	LateAtMidnight Intake `json:"-"`
}

// Students returns the class's roster by day.
func (c ClassSize) Students() Intake { return c.Late.Among(c.Enrolled) }

// Places returns what boards divide by on each day: the roster, or the size that a lock keeps if that is larger.
func (c ClassSize) Places() Intake { return c.Students().AtLeast(c.Kept) }

// Vacant returns the places that a lock keeps beyond the roster.
func (c ClassSize) Vacant() Intake { return c.Kept.Beyond(c.Students()) }

// AtMidnight returns the class as public class boards count it.
func (c ClassSize) AtMidnight() ClassSize {
	c.Late = c.LateAtMidnight
	return c
}

// FoundClass is a class that a search found.
type FoundClass struct {
	ID, SchoolID  int64
	School, Label string
}

// ClassOfSchool is a map key for a class. With an empty Label it stands for the whole school, and the zero value for the whole city.
type ClassOfSchool struct {
	SchoolID int64
	Label    string
}
