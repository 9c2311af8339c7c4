package staff

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"daka/services/core/campaigns"
	"daka/services/platform/civil"
	"daka/views"
)

// settingValue shows a choice by its label, and dates and grades in words.
func settingValue(p Page, name, value string) string {
	field, _ := settingNamed(name)
	switch {
	case slices.Contains(field.Choices, value):
		return p.T(name + "." + value)
	case field.List != nil:
		value = cmp.Or(listInWords(p, field, value), value)
	case field.Input == "date":
		value = dateInWords(p, value)
	}
	return cmp.Or(value, "–")
}

func listInWords(p Page, field campaigns.Field, notation string) string {
	var texts []string
	for _, row := range field.List.Rows(campaigns.Form{field.Name: notation}) {
		switch cells := row.Cells; {
		case row.Empty():
		case field.Name == "divisions":
			grades := spanInWords(p, gradeInWords(p, cells[1]), gradeInWords(p, cells[2]))
			texts = append(texts, p.T("settings.division", "Name", cells[0], "Grades", grades))
		default:
			texts = append(texts, spanInWords(p, dateInWords(p, cells[0]), dateInWords(p, cells[1])))
		}
	}
	return strings.Join(texts, p.T("format.list_separator"))
}

func spanInWords(p Page, from, to string) string {
	if to == "" || to == from {
		return from
	}
	return p.T("settings.span", "From", from, "To", to)
}

func dateInWords(p Page, text string) string {
	if day, ok := civil.ParseDay(text); ok {
		return p.Date(day)
	}
	return text
}

func gradeInWords(p Page, text string) string {
	if grade, err := strconv.Atoi(text); err == nil {
		return gradeName(p, grade)
	}
	return text
}

// withNewerInWords returns the form with a setting's newer value, if an edit conflict has brought one, as settingValue shows it.
func withNewerInWords(p Page, form views.Form, name string) views.Form {
	if newer := form.Newer[name]; newer != "" {
		form.Newer = maps.Clone(form.Newer)
		form.Newer[name] = settingValue(p, name, newer)
	}
	return form
}
