package model

import (
	"strings"

	"daka/services/domain/normalize"
)

// WantedSchool is a school that families missed when they tried to sign up.
type WantedSchool struct {
	Name, District string // as the first family typed them
	Families       int64
}

// Key is the same for spellings that differ only in case, width or spaces. It is stored.
func (w WantedSchool) Key() string {
	return normalize.Folded(w.District) + "\n" + normalize.Folded(w.Name)
}

// MayLieIn reports whether the typed district could mean this one. Many districts have a 实验小学, and families shorten 东湖区 to 东湖.
func (w WantedSchool) MayLieIn(district string) bool {
	typed, known := normalize.Folded(w.District), normalize.Folded(district)
	return strings.Contains(typed, known) || strings.Contains(known, typed)
}
