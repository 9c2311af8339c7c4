package site

import (
	"strconv"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"daka/handlers/web"
	"daka/services/problem"
	"daka/services/store"
	"daka/views"
	pages "daka/views/site"
)

func (h Handlers) signInPage(c echo.Context, form views.Form) templ.Component {
	page := web.PageAt(c, "/signin")
	page.Campaign = h.onlyCampaign()
	return pages.SignIn(page, form)
}

// SignInForm asks for a code.
func (h Handlers) SignInForm(c echo.Context) error {
	return web.Render(c, h.signInPage(c, views.Form{}))
}

// SignIn signs a student in by a typed code.
func (h Handlers) SignIn(c echo.Context) error {
	student, err := h.Students.Identify(c.Request().Context(), c.Request().PostFormValue("code"), c.RealIP())
	if err != nil {
		return web.Refuse(c, err, func(form views.Form) templ.Component { return h.signInPage(c, form) })
	}
	return h.enter(c, student)
}

// enter signs a student in, and leads on to consent or to their page.
func (h Handlers) enter(c echo.Context, student store.Student) error {
	campaign, err := h.Catalog.ByID(c.Request().Context(), student.CampaignID)
	if err != nil {
		return err
	}
	if err := h.remember(c, student); err != nil {
		return err
	}
	if !student.Consented() {
		return web.Redirect(c, "/c/"+campaign.Slug+"/consent")
	}
	return web.Redirect(c, "/c/"+campaign.Slug+"/me")
}

func (h Handlers) remember(c echo.Context, student store.Student) error {
	if err := h.Students.RecordSignIn(c.Request().Context(), student); err != nil {
		return err
	}
	return h.Sessions.AddChild(c, childOf(student))
}

func childOf(student store.Student) web.Child {
	return web.Child{CampaignID: student.CampaignID, ID: student.ID, Version: student.SessionVersion}
}

// SignOut signs out the student whom the form names, or else everyone on this device.
func (h Handlers) SignOut(c echo.Context) error {
	var err error
	if named := c.FormValue("student"); named == "" {
		err = h.Sessions.RemoveChildren(c)
	} else if id, malformed := strconv.ParseInt(named, 10, 64); malformed == nil {
		err = h.Sessions.RemoveChild(c, id)
	} else {
		err = problem.New(problem.Invalid, "bad_request")
	}
	if err != nil {
		return err
	}
	return web.Redirect(c, "/")
}

// SignOutEverywhere revokes all of a student's sessions.
func (h Handlers) SignOutEverywhere(c echo.Context, student store.Student) error {
	if err := h.Students.SignOutEverywhere(c.Request().Context(), student); err != nil {
		return err
	}
	if err := h.Sessions.RemoveChild(c, student.ID); err != nil {
		return err
	}
	return web.Redirect(c, "/")
}

// ConsentForm asks the guardian, once.
func (h Handlers) ConsentForm(c echo.Context, student store.Student) error {
	if student.Consented() {
		return h.redirectFor(c, student, "/me")
	}
	return web.Render(c, pages.Consent(web.Page(c), student, views.Form{}))
}

// Consent records the guardian's choices.
func (h Handlers) Consent(c echo.Context, student store.Student) error {
	err := h.Students.Consent(c.Request().Context(), student, web.Ticked(c, "consent"), web.Ticked(c, "public_name"))
	if err != nil {
		return web.Refuse(c, err, func(form views.Form) templ.Component { return pages.Consent(web.Page(c), student, form) })
	}
	return h.redirectFor(c, student, "/me")
}
