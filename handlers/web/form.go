package web

import (
	"errors"
	"net/url"
	"strings"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"daka/services/problem"
	"daka/services/stale"
	"daka/views"
)

// Posted returns the first value of each posted field.
func Posted(c echo.Context) map[string]string {
	posted := firsts(c.Request().PostForm)
	delete(posted, views.TokenField) // a form that is shown again gets a new one
	return posted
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
func Ticked(c echo.Context, name string) bool {
	switch strings.ToLower(c.Request().PostFormValue(name)) {
	case "", "0", "off", "no", "false":
		return false
	default:
		return true
	}
}

// Mendable reports whether err is something that the user can put right in the form that they sent.
func Mendable(err error) bool {
	for _, kind := range []problem.Kind{problem.Invalid, problem.Conflict, problem.TooMany, problem.TooLarge} {
		if problem.Is(err, kind) {
			return true
		}
	}
	return false
}

// Refuse shows a form again, with its values and with err beside its fields.
// An error that the user can't mend there goes to the error page.
func Refuse(c echo.Context, err error, page func(views.Form) templ.Component) error {
	if !Mendable(err) {
		return err
	}
	form := views.Form{Values: Posted(c), Problems: problem.All(err)}
	if conflict, ok := errors.AsType[*stale.Conflict](err); ok {
		form.Values, form.Newer = conflict.Merged, conflict.Newer
	}
	return RenderStatus(c, statusOf(err), page(form))
}
