package site

import (
	"cmp"
	"strconv"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"daka/handlers/web"
	"daka/services/problem"
	"daka/services/store"
	"daka/views"
	pages "daka/views/site"
)

func (h Handlers) signInPage(page views.Page, form views.Form) templ.Component {
	page.Campaign = h.onlyCampaign()
	return pages.SignIn(page, form)
}

// SignInForm asks for a code.
func (h Handlers) SignInForm(c echo.Context) error {
	page, err := h.addingPage(c, 0)
	if err != nil {
		return err
	}
	return web.Render(c, h.signInPage(page, views.Form{}))
}

// SignIn signs a student in by a typed code.
func (h Handlers) SignIn(c echo.Context) error {
	places, wrong := h.Students.PlacesOfCode(c.Request().Context(), c.Request().PostFormValue("code"), c.RealIP())
	page, full := h.addingPage(c, places.First().ChildID)
	if err := cmp.Or(wrong, full); err != nil {
		return web.Refuse(c, err, func(form views.Form) templ.Component { return h.signInPage(page, form) })
	}
	return h.enter(c, places)
}

// SignOut signs out the student whom the form names, or else everyone on this device.
func (h Handlers) SignOut(c echo.Context) error {
	var err error
	if named := c.FormValue("student"); named == "" {
		err = h.Sessions.RemoveChildren(c)
	} else if id, malformed := strconv.ParseInt(named, 10, 64); malformed == nil {
		err = h.SignOutChild(c, id)
	} else {
		err = problem.New(problem.Invalid, "bad_request")
	}
	if err != nil {
		return err
	}
	return web.Tell(c, "/", web.Notice{Key: "signed_out"})
}

// SignOutEverywhere revokes all of a student's sessions.
func (h Handlers) SignOutEverywhere(c echo.Context, student store.Student) error {
	if err := h.Students.SignOutEverywhere(c.Request().Context(), student); err != nil {
		return err
	}
	if err := h.Sessions.RemoveChild(c, student.ID); err != nil {
		return err
	}
	return web.Tell(c, "/", web.Notice{Key: "signed_out_everywhere", Name: student.Name})
}
