package site

import (
	"slices"

	"github.com/labstack/echo/v4"

	"daka/handlers/web"
	"daka/services/problem"
	"daka/services/scoring"
	"daka/services/store"
	"daka/views"
	pages "daka/views/site"
)

// StudentHandler handles a request of a signed-in student.
type StudentHandler func(echo.Context, store.Student) error

// SignedIn lets in a signed-in student.
func (h Handlers) SignedIn(handle StudentHandler) echo.HandlerFunc {
	return func(c echo.Context) error {
		student, err := h.Student(c)
		if err != nil {
			return err
		}
		return handle(c, student)
	}
}

// Consenting is SignedIn, but sends a student whose guardian hasn't consented to do that first.
func (h Handlers) Consenting(handle StudentHandler) echo.HandlerFunc {
	return h.SignedIn(func(c echo.Context, student store.Student) error {
		if !student.Consented() {
			return h.redirectFor(c, student, "/consent")
		}
		return handle(c, student)
	})
}

// redirectFor leads to one of the campaign's pages, for this student rather than a sibling.
func (h Handlers) redirectFor(c echo.Context, student store.Student, path string) error {
	address := "/c/" + web.Campaign(c).Slug + path
	if len(h.Sessions.Children(c)) > 1 {
		address += "?student=" + views.ID(student.ID)
	}
	return web.Redirect(c, address)
}

// Me shows a student's own page.
func (h Handlers) Me(c echo.Context, student store.Student) error {
	span := scoring.Overall
	if named := c.QueryParam("period"); named != "" {
		if span = scoring.Span(named); !slices.Contains(scoring.Spans(), span) {
			return problem.New(problem.NotFound, "no_board")
		}
	}
	progress, err := h.Students.Progress(c.Request().Context(), web.Campaign(c), student, span)
	if err != nil {
		return err
	}
	return web.Render(c, pages.MePage(web.Page(c), pages.Me{Student: student, Progress: progress}))
}

// CheckIn checks a student in. Whatever the outcome, their page says how things stand.
func (h Handlers) CheckIn(c echo.Context, student store.Student) error {
	if _, err := h.Checkins.Tap(c.Request().Context(), web.Campaign(c), student); err != nil {
		return err
	}
	return h.redirectFor(c, student, "/me")
}
