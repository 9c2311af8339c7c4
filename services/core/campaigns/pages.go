package campaigns

import (
	"maps"
	"slices"

	"daka/services/domain/model"
	"daka/services/platform/editconflict"
	"daka/services/platform/problem"
)

// Page is one of the settings pages. Its title is the message settings_page.NAME.
type Page struct {
	Name     string
	Sections []Section
}

// Section is a group of fields on a settings page. Title is a message key.
type Section struct {
	Title  string
	Fields []Field
}

// Pages lists the settings pages.
func Pages() (pages []Page) {
	for _, section := range sections {
		at := slices.IndexFunc(pages, func(page Page) bool { return page.Name == section.page })
		if at < 0 {
			at = len(pages)
			pages = append(pages, Page{Name: section.page})
		}
		shown := Section{Title: section.title}
		for _, setting := range section.settings {
			shown.Fields = append(shown.Fields, setting.Field)
		}
		pages[at].Sections = append(pages[at].Sections, shown)
	}
	return pages
}

// PageNamed finds a settings page.
func PageNamed(name string) (Page, error) {
	for _, page := range Pages() {
		if page.Name == name {
			return page, nil
		}
	}
	return Page{}, problem.New(problem.NotFound, "no_page")
}

// Fields lists the fields of all the page's sections.
func (p Page) Fields() (fields []Field) {
	for _, section := range p.Sections {
		fields = append(fields, section.Fields...)
	}
	return fields
}

// Stored returns a campaign's values for the page's settings.
func (p Page) Stored(c *model.Campaign) Form { return p.Own(FormOf(c)) }

// Own returns the part of a posted form that the page may save. It adds the notation of each list that was sent as rows.
func (p Page) Own(posted Form) Form {
	own := Form{}
	keep := func(name string) {
		if value, sent := posted[name]; sent {
			own[name] = value
		}
	}
	keep(editconflict.Field)
	for _, field := range p.Fields() {
		keep(field.Name)
		if field.List == nil {
			continue
		}
		rows := field.List.postedRows(posted)
		for _, row := range rows {
			row.Fill(own)
		}
		if len(rows) > 0 {
			own[field.Name] = field.List.notation(rows)
		}
	}
	return own
}

// WithMoreRows returns the form with more empty rows in each of the page's lists.
func (p Page) WithMoreRows(form Form) Form {
	longer := maps.Clone(form)
	for _, field := range p.Fields() {
		if field.List == nil {
			continue
		}
		for _, row := range field.List.withSpareRows(field.List.Rows(form)) {
			row.Fill(longer)
		}
	}
	return longer
}
