package model

import (
	"slices"

	"daka/services/domain/normalize"
)

// Class is one class of a school.
type Class struct {
	ID, SchoolID  int64
	Label         string // empty for the students who have no class
	Grade, Number int    // as the label says or staff confirmed; 0 if unknown
	Students      int
	Former        []string // its earlier labels, and those of classes that were merged into it

	Parsed normalize.Class
}

// StatesGrade reports whether the grade comes from the label, and so needs nobody to confirm it.
func (c Class) StatesGrade() bool { return c.Parsed.Grade != 0 }

// Order is what the class sorts by.
func (c Class) Order() normalize.Class {
	return normalize.Class{Grade: c.Grade, Number: c.Number, Rest: c.Parsed.Rest}
}

// confirmed is the class as another label would say it, once staff have given 302 its grade and number.
func (c Class) confirmed() normalize.Class {
	if c.StatesGrade() || c.Grade == 0 || c.Number == 0 {
		return c.Parsed
	}
	return normalize.Class{Grade: c.Grade, Number: c.Number}
}

// IsAbridgedBy reports whether a label names the class only if 401 is taken for 四(1)班, in either direction.
func (c Class) IsAbridgedBy(label string) bool {
	read := normalize.ParseClass(label)
	return c.Parsed != read && c.confirmed() != read && c.confirmed().Unabridged() == read.Unabridged()
}

// Classes are the classes of one school, by grade and number.
type Classes []Class

// Labels returns the classes' labels.
func (all Classes) Labels() []string {
	labels := make([]string, len(all))
	for i, class := range all {
		labels[i] = class.Label
	}
	return labels
}

func (all Classes) first(tests ...func(Class) bool) (Class, bool) {
	for _, test := range tests {
		if at := slices.IndexFunc(all, test); at >= 0 {
			return all[at], true
		}
	}
	return Class{}, false
}

// Find returns the class that a label names, however it is spelt.
func (all Classes) Find(label string) (Class, bool) {
	read := normalize.ParseClass(label)
	return all.first(
		func(c Class) bool { return c.Label == label },
		func(c Class) bool { return c.Parsed == read },
		func(c Class) bool { return c.confirmed() == read },
		func(c Class) bool { return c.confirmed().Unabridged() == read.Unabridged() })
}

// Follow is Find for a label that may be from before its class was renamed or merged.
func (all Classes) Follow(label string) (Class, bool) {
	if class, found := all.Find(label); found {
		return class, true
	}
	read := normalize.ParseClass(label)
	return all.first(func(c Class) bool {
		return slices.ContainsFunc(c.Former, func(former string) bool { return normalize.ParseClass(former) == read })
	})
}

// Twins returns a class with the others that differ from it only in spelling, which staff have yet to merge.
func (all Classes) Twins(class Class) Classes {
	return slices.DeleteFunc(slices.Clone(all), func(c Class) bool { return c.confirmed() != class.confirmed() })
}

func (all Classes) Sorted() Classes {
	normalize.SortClasses(all, Class.Order)
	return all
}
