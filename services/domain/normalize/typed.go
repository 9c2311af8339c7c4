package normalize

import (
	"daka/services/platform/input"
	"daka/services/platform/secret"
)

// The longest values of a roster, in characters.
const (
	MaxSchool   = 80
	MaxDistrict = 40
	MaxClass    = 40
	MaxNumber   = 40
	MaxName     = 60
)

// TypedSchool reads the field "school" of a form, as an import would spell it.
func TypedSchool(check *input.Checker, text string) string {
	return check.Required("school", Tidy(text), MaxSchool)
}

// TypedClass reads the field "class".
func TypedClass(check *input.Checker, text string) string {
	return check.Required("class", Tidy(text), MaxClass)
}

// TypedName reads the field "name".
func TypedName(check *input.Checker, text string) string {
	return check.Required("name", Tidy(text), MaxName)
}

// TypedNumber reads the optional field "student_no", and protects a national ID.
func TypedNumber(check *input.Checker, keys *secret.Keys, text string) (number, hash string) {
	return Number(keys, check.Optional("student_no", text, MaxNumber))
}
