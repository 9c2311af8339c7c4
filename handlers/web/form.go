package web

import (
	"errors"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"daka/services/platform/editconflict"
	"daka/services/platform/problem"
	"daka/views"
)

// Posted returns the first value of each posted field. A form whose fields are fixed uses BindForm instead.
func Posted(c echo.Context) map[string]string {
	posted := firsts(c.Request().PostForm)
	delete(posted, views.TokenField) // a form that is shown again gets a new one
	return posted
}

// PostedForm returns the form as it was sent, for a page that shows it again.
func PostedForm(c echo.Context) views.Form {
	return views.Form{Values: Posted(c), Files: postedFiles(c)}
}

// postedFiles returns the names of the fields in which a file was sent.
func postedFiles(c echo.Context) []string {
	form := c.Request().MultipartForm
	if form == nil {
		return nil
	}
	return slices.Collect(maps.Keys(form.File))
}

// Queried returns the first value of each query parameter.
func Queried(c echo.Context) map[string]string { return firsts(c.QueryParams()) }

func firsts(values url.Values) map[string]string {
	first := make(map[string]string, len(values))
	for name := range values {
		first[name] = values.Get(name)
	}
	return first
}

// Ticked reports whether a posted box was ticked.
func Ticked(c echo.Context, name string) bool { return isTicked(c.Request().PostFormValue(name)) }

func isTicked(value string) bool {
	switch strings.ToLower(value) {
	case "", "0", "off", "no", "false":
		return false
	default:
		return true
	}
}

// IsUserError reports whether err is something that the user can put right in the form that they sent.
func IsUserError(err error) bool {
	for _, kind := range []problem.Kind{problem.Invalid, problem.Conflict, problem.TooMany, problem.TooLarge} {
		if problem.Is(err, kind) {
			return true
		}
	}
	return false
}

// RenderFormError shows a form again, with what was posted and with err beside its fields. An error that isn't
// the user's goes to the error page. A nil err leaves the form blank, so one function can serve a page's GET and POST.
func RenderFormError(c echo.Context, err error, page func(views.Form) templ.Component) error {
	if err == nil {
		return Render(c, page(views.Form{}))
	}
	if !IsUserError(err) {
		return err
	}
	form := PostedForm(c)
	form.Problems = problem.All(err)
	if conflict, ok := errors.AsType[*editconflict.Conflict](err); ok {
		form.Values, form.Newer = conflict.Merged, conflict.Newer
	}
	return RenderStatus(c, statusOf(err), page(form))
}
