package model

import "daka/services/domain/normalize"

// NamedSchool is the school that a name leads to.
type NamedSchool struct {
	School
	Closed string // the name, if it is that of a school that was merged into this one
}

// FollowClass is Classes.Follow among the school's classes, for a label that came with this name.
func (s NamedSchool) FollowClass(classes Classes, label string) (Class, bool) {
	if s.Closed != "" {
		if apart, found := classes.Follow(normalize.ClassOfSchool(label, s.Closed)); found {
			return apart, true
		}
	}
	return classes.Follow(label)
}
