package site

import (
	"cmp"
	"slices"

	"github.com/labstack/echo/v4"

	"daka/docs/manual"
	"daka/handlers/web"
	"daka/services/platform/paths"
	"daka/services/platform/problem"
	"daka/views"
)

// Help shows one of the manuals. The staff manuals are public too: they hold no secret, and may be needed before signing in.
func (h Handlers) Help(c echo.Context) error {
	guide := cmp.Or(c.Param("guide"), manual.Guides()[0])
	if !slices.Contains(manual.Guides(), guide) {
		return problem.New(problem.NotFound, "no_page")
	}
	web.SetCampaign(c, h.onlyCampaign()) // so that the page has the campaign's tabs
	return web.Render(c, views.Guide(web.PageAt(c, paths.Guide(guide)), guide))
}
