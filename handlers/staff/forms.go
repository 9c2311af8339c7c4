package staff

import (
	"net/http"
	"strconv"

	"github.com/a-h/templ"

	"daka/handlers/web"
	"daka/services/problem"
	"daka/services/stale"
	"daka/views"
	pages "daka/views/staff"
)

func filled(values map[string]string) views.Form { return views.Form{Values: values} }

// editing fills a form with stored values, so that it notices if they change before it is sent.
func editing(stored stale.Values) views.Form { return filled(stale.Editing(stored)) }

// formPage is a page whose data is loaded, and which only lacks the state of its forms.
type formPage func(views.Form) templ.Component

// refuseOn shows a refused form on its page, which it loads only if the user can mend the error there.
func (r Request) refuseOn(refusal error, load func(Request, pages.Page) (formPage, error), address string) error {
	if !web.Mendable(refusal) {
		return refusal
	}
	page, err := load(r, r.pageAt(address))
	if err != nil {
		return err
	}
	return web.Refuse(r, refusal, page)
}

func (r Request) showBlank(load func(Request, pages.Page) (formPage, error)) error {
	page, err := load(r, r.page())
	if err != nil {
		return err
	}
	return web.Render(r, page(views.Form{}))
}

// show shows a page with blank forms, or with the one that was refused.
func (r Request) show(refusal error, page formPage) error {
	if refusal != nil {
		return web.Refuse(r, refusal, page)
	}
	return web.Render(r, page(views.Form{}))
}

// showFiltered shows a list below the form that filters it, with err beside that form's fields.
func (r Request) showFiltered(err error, page func(views.Form) templ.Component) error {
	form := views.Form{Values: web.Queried(r), Problems: problem.All(err)}
	switch {
	case err == nil:
		return web.Render(r, page(form))
	case problem.Is(err, problem.Invalid):
		return web.RenderStatus(r, http.StatusBadRequest, page(form))
	default:
		return err
	}
}

// postedIDs reads the ids of the ticked boxes of one name.
func (r Request) postedIDs(name string) (ids []int64, err error) {
	for _, text := range r.Request().PostForm[name] {
		id, err := strconv.ParseInt(text, 10, 64)
		if err != nil {
			return nil, problem.New(problem.Invalid, "bad_request")
		}
		ids = append(ids, id)
	}
	return ids, nil
}
