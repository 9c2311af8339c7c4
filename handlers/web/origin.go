package web

import (
	"context"

	"github.com/labstack/echo/v4"

	"daka/views"
)

const originKey = "origin"

// Origin returns the configured base URL, or else the request's scheme and host. All absolute addresses must come from it:
// calling it makes the page warn staff if families can't reach that origin.
func (s *Site) Origin(c echo.Context) string {
	s.WarnIfUnreachable(c)
	return s.origin(c)
}

// WarnIfUnreachable gives Origin's warning to a page that prints no address itself, but offers a download that does.
func (s *Site) WarnIfUnreachable(c echo.Context) { c.Set(originKey, s.origin(c)) }

func (s *Site) origin(c echo.Context) string {
	if s.BaseURL != "" {
		return s.BaseURL
	}
	if c.Scheme() == "https" { // Echo repeats whatever X-Forwarded-Proto says
		return "https://" + c.Request().Host
	}
	return "http://" + c.Request().Host
}

// renderContext tells templates which origin the handler has used, if any.
func renderContext(c echo.Context) context.Context {
	if origin, used := c.Get(originKey).(string); used {
		return views.WithOrigin(c.Request().Context(), origin)
	}
	return c.Request().Context()
}
