package rosters

import (
	"daka/services/input"
	"daka/services/secret"
	"daka/services/spelling"
)

// Folded is equal for two spellings of one school or name.
//
// Deprecated: use [spelling.Folded].
func Folded(text string) string { return spelling.Folded(text) }

// SameSpelling reports whether two names differ only in case, width or spaces.
//
// Deprecated: use [spelling.Same], or [spelling.ParseClass] for classes.
func SameSpelling(a, b string) bool { return spelling.Same(a, b) }

// TypedSchool reads the field "school" of a form.
//
// Deprecated: use [spelling.TypedSchool].
func TypedSchool(check *input.Checker, text string) string { return spelling.TypedSchool(check, text) }

// TypedClass reads the field "class".
//
// Deprecated: use [spelling.TypedClass].
func TypedClass(check *input.Checker, text string) string { return spelling.TypedClass(check, text) }

// TypedName reads the field "name".
//
// Deprecated: use [spelling.TypedName].
func TypedName(check *input.Checker, text string) string { return spelling.TypedName(check, text) }

// TypedNumber reads the optional field "student_no".
//
// Deprecated: use [spelling.TypedNumber].
func TypedNumber(check *input.Checker, keys *secret.Keys, text string) (number, hash string) {
	return spelling.TypedNumber(check, keys, text)
}

// Find returns the students of p's school who fit p.
//
// Deprecated: use [Index.FindRecord].
func (x *Index) Find(p Person) []*Enrolled { return x.FindRecord(p, 0) }
