package site

import (
	"strconv"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"daka/handlers/web"
	"daka/services/domain/model"
	"daka/services/platform/paths"
	"daka/services/platform/problem"
	"daka/views"
	pages "daka/views/site"
)

func (h Handlers) signInPage(c echo.Context, page views.Page, form views.Form) templ.Component {
	page.Campaign = h.onlyCampaign()
	return pages.SignIn(page, form, h.Sessions.SignOutMark(c), h.withoutCode(c))
}

// SignInForm asks for a code.
func (h Handlers) SignInForm(c echo.Context) error {
	if h.arrivedByWeChat(c) {
		return h.leadFamily(c)
	}
	h.ExplainWeChat(c, "wechat_none_linked")
	page, err := h.addingPage(c, 0)
	if err != nil {
		return err
	}
	return web.Render(c, h.signInPage(c, page, views.Form{}))
}

type signInForm struct {
	Code        string  `form:"code"`
	SignOutMark *string `form:"mark"`
}

// SignIn signs a student in by a typed code.
func (h Handlers) SignIn(c echo.Context) error {
	posted, err := web.BindForm[signInForm](c)
	if err != nil {
		return err
	}
	// A browser's history can send a refused form again, with the code that the last family typed.
	if posted.SignOutMark != nil && h.Sessions.SignedOutSince(c, *posted.SignOutMark) {
		return web.RedirectWithFlash(c, paths.SignIn, web.Flash{Key: "signin_outdated"})
	}
	places, codeErr := h.Students.PlacesOfCode(c.Request().Context(), posted.Code, c.RealIP())
	page, deviceErr := h.addingPage(c, places.First().ChildID) // a wrong code's page warns of a full device too
	signInPage := func(form views.Form) templ.Component { return h.signInPage(c, page, form) }
	if codeErr != nil {
		return web.RenderFormError(c, codeErr, signInPage)
	}
	if deviceErr != nil {
		return web.RenderFormError(c, deviceErr, signInPage)
	}
	return h.enter(c, places, 0)
}

// SignOut signs out everyone on this device, or only the student whom the form names.
func (h Handlers) SignOut(c echo.Context) error {
	if named := c.FormValue("student"); named != "" {
		id, err := strconv.ParseInt(named, 10, 64)
		if err != nil {
			return problem.New(problem.Invalid, "bad_request")
		}
		if err := h.SignOutChild(c, id); err != nil {
			return err
		}
		if len(h.Sessions.Children(c)) > 0 {
			h.Sessions.ForgetSteps(c)
			if err := h.Sessions.HoldStudent(c, id); err != nil {
				return err
			}
			return web.RedirectWithFlash(c, paths.Home, web.Flash{Key: "signed_out_one"})
		}
	}
	h.Sessions.SignOutAll(c)
	if err := h.Sessions.HoldFamily(c, true); err != nil {
		return err
	}
	return web.RedirectWithFlash(c, paths.Home, web.Flash{Key: "signed_out"})
}

// SignOutEverywhere revokes all of a student's sessions, and signs everyone out on this device.
func (h Handlers) SignOutEverywhere(c echo.Context, student model.Student) error {
	if err := h.Students.SignOutEverywhere(c.Request().Context(), student); err != nil {
		return err
	}
	h.Sessions.SignOutAll(c)
	if err := h.Sessions.HoldFamily(c, true); err != nil { // siblings are still linked
		return err
	}
	return web.RedirectWithFlash(c, paths.Home, web.Flash{Key: "signed_out_everywhere", Name: student.Name})
}
