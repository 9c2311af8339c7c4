package staff

import (
	"cmp"
	"slices"

	"daka/services/domain/model"
	"daka/services/platform/editconflict"
	"daka/services/platform/paths"
	"daka/services/platform/problem"
	"daka/views"
)

// ClassAddress returns the address of a class's daily page.
func (p Page) ClassAddress(schoolID int64, class string) string {
	return paths.WithQuery(p.admin().ClassToday(schoolID), "class", class)
}

// SlipAddress returns the address of one student's slip.
func (p Page) SlipAddress(student model.Student) string {
	return paths.WithQuery(p.admin().Slips(student.SchoolID), "student", views.ID(student.ID))
}

func (p Page) classesOf(schoolID int64) string {
	return paths.WithQuery(p.admin().Classes(), "school", views.ID(schoolID))
}

func (p Page) joinedOf(schoolID int64) string {
	return paths.WithQuery(p.admin().Joined(), "school", views.ID(schoolID))
}

// offersJoined reports whether to link to the students who joined by link: while families can join, or if some once did.
func (p Page) offersJoined(anyJoined bool) bool {
	return anyJoined || p.Campaign.Joining == model.ByLink
}

func (p Page) classLabel(class string) string { return cmp.Or(class, p.T("classes.unnamed")) }

func classChoices(names []string) []views.Choice {
	choices := make([]views.Choice, len(names))
	for i, name := range names {
		choices[i] = views.Choice{Value: name, Label: name}
	}
	return choices
}

func refusedFor(form views.Form, key string) bool {
	return slices.ContainsFunc(form.Problems, func(fault *problem.Problem) bool { return fault.Key == key })
}

// postedOr returns the refused form if it holds the field, and otherwise a form of the stored values.
func postedOr(form views.Form, field string, stored editconflict.Values) views.Form {
	if _, posted := form.Values[field]; posted {
		return form
	}
	return views.Form{Values: editconflict.Editing(stored)}
}
