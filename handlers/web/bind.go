package web

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"github.com/labstack/echo/v4"

	"daka/services/platform/input"
	"daka/services/platform/problem"
)

// Checkbox is a form's tick box. Echo's binder would refuse a browser's "on" for a bool.
type Checkbox bool

// UnmarshalParam implements echo.BindUnmarshaler.
func (b *Checkbox) UnmarshalParam(value string) error {
	*b = Checkbox(isTicked(value))
	return nil
}

// BindForm reads the body that ParseForm has parsed into a struct whose fields have `form` tags.
// A missing or empty field is zero. Each bad number is a problem of its field, for RenderFormError.
func BindForm[Form any](c echo.Context) (Form, error) {
	var form Form
	var problems problem.List
	posted := c.Request().PostForm
	for _, name := range slices.Sorted(maps.Keys(posted)) {
		err := bindField(c, &form, name, posted[name])
		if errors.Is(err, strconv.ErrSyntax) {
			err = bindField(c, &form, name, narrowed(posted[name])) // a Chinese keyboard types full-width digits
		}
		number, isNumber := errors.AsType[*strconv.NumError](err)
		switch {
		case errors.Is(err, strconv.ErrRange):
			problems.Add(problem.InField(name, "number_too_long", "Value", input.Excerpt(number.Num)))
		case isNumber:
			problems.Add(problem.InField(name, "not_whole_number", "Value", input.Excerpt(number.Num)))
		case err != nil: // the struct is at fault, so Echo's status 400 is dropped
			return form, fmt.Errorf("bind field %s: %w", name, errors.Unwrap(err))
		}
	}
	return form, problems.Err()
}

// bindField gives Echo's binder a request of one field. On the real request it would read the query too,
// and stop at the first bad value without naming its field.
func bindField(c echo.Context, form any, name string, values []string) error {
	field := url.Values{name: values}
	request := &http.Request{
		Header: http.Header{echo.HeaderContentType: {echo.MIMEApplicationForm}}, ContentLength: -1, Form: field, PostForm: field,
	}
	return new(echo.DefaultBinder).BindBody(c.Echo().NewContext(request, nil), form)
}

func narrowed(values []string) []string {
	narrow := make([]string, len(values))
	for i, value := range values {
		narrow[i] = input.Narrow(value)
	}
	return narrow
}
