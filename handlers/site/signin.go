package site

import (
	"cmp"
	"net/url"
	"strconv"
	"strings"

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
	student, wrong := h.Students.Identify(c.Request().Context(), c.Request().PostFormValue("code"), c.RealIP())
	page, full := h.addingPage(c, student.ID)
	if err := cmp.Or(wrong, full); err != nil {
		return web.Refuse(c, err, func(form views.Form) templ.Component { return h.signInPage(page, form) })
	}
	return h.enter(c, student)
}

// enter signs a student in, and leads on to consent, or to the page that they came for.
func (h Handlers) enter(c echo.Context, student store.Student) error {
	campaign, err := h.Catalog.ByID(c.Request().Context(), student.CampaignID)
	if err != nil {
		return err
	}
	if err := h.remember(c, student); err != nil {
		return err
	}
	web.SetCampaign(c, campaign)
	if !student.Consented() {
		return web.Redirect(c, "/c/"+campaign.Slug+"/consent")
	}
	return h.goOn(c, student, "/c/"+campaign.Slug+"/me", web.Notice{})
}

// goOn leads to the page that a sign-in or a consent interrupted, unless that was another child's.
func (h Handlers) goOn(c echo.Context, student store.Student, otherwise string, notice web.Notice) error {
	address, kept := h.Return(c)
	asked, err := url.Parse(address)
	if err != nil || !strings.HasPrefix(asked.Path, "/c/"+web.Campaign(c).Slug+"/") {
		return web.Tell(c, otherwise, notice)
	}
	if named := asked.Query().Get("student"); named != "" && named != views.ID(student.ID) {
		return web.Tell(c, otherwise, notice)
	}
	if kept != nil {
		notice = web.Notice{Key: "answers_kept", Kept: kept}
	}
	return web.Tell(c, address, notice)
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
