package site

import (
	"errors"
	"net/http"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"daka/handlers/web"
	"daka/services"
	"daka/services/domain/model"
	"daka/services/platform/paths"
	"daka/services/platform/problem"
	"daka/views"
	pages "daka/views/site"
)

// Scan answers a slip's QR code. It signs nobody in, since messengers fetch links to preview them.
func (h Handlers) Scan(c echo.Context) error {
	student, err := h.Students.Identify(c.Request().Context(), c.Param("code"), c.RealIP())
	if err != nil {
		return err
	}
	if err := h.Sessions.SetScanned(c, web.ChildOf(student), h.Now()); err != nil {
		return err
	}
	return leaveScan(c, paths.ConfirmSignIn)
}

// LeaveFailedScans is middleware that turns any failure under /s/ into a redirect. An error page
// would leave the code in the address bar and in its language switch.
func (h Handlers) LeaveFailedScans(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		err := next(c)
		if err == nil || !strings.HasPrefix(c.Request().URL.Path, paths.Scan("")) {
			return err
		}
		cause := "code"
		if _, refused := errors.AsType[*echo.HTTPError](err); !refused && problem.All(err) == nil {
			if !services.IsOutage(err) { // an outage would log a line for every scan
				web.LogFailure(c, err)
			}
			cause = "server"
		}
		h.Sessions.RemoveScanned(c)
		return leaveScan(c, paths.WithQuery(paths.ConfirmSignIn, "failed", cause))
	}
}

func leaveScan(c echo.Context, address string) error {
	c.Response().Header().Set("Referrer-Policy", "no-referrer")
	return web.Redirect(c, address)
}

func (h Handlers) scanned(c echo.Context) (model.Student, error) {
	return h.StudentOf(c, h.Sessions.Scanned(c, h.Now()))
}

// ConfirmForm asks to confirm the child whose slip was scanned, or says why the scan failed.
func (h Handlers) ConfirmForm(c echo.Context) error {
	switch c.QueryParam("failed") {
	case "code":
		return h.scanFailed(c, http.StatusNotFound, problem.New(problem.NotFound, "scan_unknown"))
	case "server":
		return h.scanFailed(c, http.StatusServiceUnavailable, problem.New(problem.Unavailable, "scan_failed"))
	}
	student, err := h.scanned(c)
	if problem.Is(err, problem.SignedOut) {
		return h.scanFailed(c, http.StatusBadRequest, problem.New(problem.Invalid, "scan_expired"))
	}
	if err != nil {
		return err
	}
	page, err := h.addingPage(c, student.ChildID)
	if err != nil {
		return err
	}
	places, err := h.Students.Places(c.Request().Context(), student.ChildID)
	if err != nil {
		return err
	}
	if place, public := places.Published().In(student.CampaignID); public {
		page.Campaign = place.Campaign
	}
	page.Warning = h.openings(c, places)
	return web.Render(c, pages.ConfirmScan(page, student))
}

func (h Handlers) scanFailed(c echo.Context, status int, cause *problem.Problem) error {
	return web.RenderStatus(c, status, h.signInPage(c, web.Page(c), views.Form{Problems: problem.List{cause}}))
}

// Confirm signs in the child whom the page named, and never one whose slip was scanned since.
func (h Handlers) Confirm(c echo.Context) error {
	named, err := strconv.ParseInt(c.FormValue("student"), 10, 64)
	if err != nil {
		return problem.New(problem.Invalid, "bad_request")
	}
	// A child who is signed in already needs no scan, so a second tap on the button is harmless.
	for _, child := range append([]web.Child{h.Sessions.Scanned(c, h.Now())}, h.Sessions.Children(c)...) {
		if child.ID != named {
			continue
		}
		student, err := h.StudentOf(c, child)
		if problem.Is(err, problem.SignedOut) {
			continue
		}
		if err != nil {
			return err
		}
		_, err = h.addingPage(c, student.ChildID)
		if web.IsUserError(err) {
			break // back to the same page, which now warns that the device is full
		}
		if err != nil {
			return err
		}
		h.Sessions.RemoveScanned(c)
		places, err := h.Students.Places(c.Request().Context(), student.ChildID)
		if err != nil {
			return err
		}
		return h.enter(c, places, child.AdmissionID)
	}
	return web.Redirect(c, paths.ConfirmSignIn)
}
