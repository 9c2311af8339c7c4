package staff

import (
	"github.com/a-h/templ"

	"daka/handlers/web"
	"daka/services/platform/editconflict"
	"daka/views"
	pages "daka/views/staff"
)

func filled(values map[string]string) views.Form { return views.Form{Values: values} }

// editing fills a form with stored values and their digests, so that saving it detects an edit conflict.
func editing(stored editconflict.Values) views.Form { return filled(editconflict.Editing(stored)) }

// formPage renders a loaded page, given the state of its forms.
type formPage func(views.Form) templ.Component

// renderFormError is web.RenderFormError for a page that must be loaded first. It loads the page only for a user's error.
func (r Request) renderFormError(refusal error, load func(Request, pages.Page) (formPage, error), address string) error {
	if !web.IsUserError(refusal) {
		return refusal
	}
	page, err := load(r, r.pageAt(address))
	if err != nil {
		return err
	}
	return web.RenderFormError(r, refusal, page)
}

func (r Request) showBlank(load func(Request, pages.Page) (formPage, error)) error {
	page, err := load(r, r.page())
	if err != nil {
		return err
	}
	return web.Render(r, page(views.Form{}))
}
