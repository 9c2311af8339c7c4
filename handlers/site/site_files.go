package site

import (
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"daka/services/ops/sitesettings"
)

type logoKey struct{}

// Logo sends the site's logo.
func (h Handlers) Logo(c echo.Context) error {
	return h.sendPicture(c, logoKey{}, h.Catalog.Site().LogoTag, h.SiteSettings.Logo)
}

// RootFiles is middleware that serves the domain-verification files, always as plain text.
// As a route with a parameter, it would answer for every mistyped address too.
func (h Handlers) RootFiles(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		r := c.Request()
		name := strings.TrimPrefix(r.URL.Path, "/")
		if r.Method == http.MethodPost || !sitesettings.IsRootFileName(name) {
			return next(c)
		}
		content, err := h.SiteSettings.RootFile(name)
		if err != nil {
			return err
		}
		return c.String(http.StatusOK, content)
	}
}
