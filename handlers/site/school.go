package site

import (
	"context"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"daka/handlers/web"
	"daka/services/platform/paths"
	"daka/views"
	pages "daka/views/site"
)

// SchoolPage shows one school's ranks, participation and trend.
func (h Handlers) SchoolPage(c echo.Context) error {
	ctx, campaign := c.Request().Context(), web.Campaign(c)
	id, err := web.ID(c, "school")
	if err != nil {
		return err
	}
	view, err := h.Rankings.AwaitView(ctx, campaign)
	if err != nil {
		return err
	}
	school, err := view.School(ctx, id)
	if err != nil {
		return err
	}
	address := paths.Campaign(campaign.Slug).School(school.SchoolID)
	if school.SchoolID != id {
		return web.Redirect(c, web.Page(c).Link(address))
	}
	return h.sharedOrOlder(c, address, view.Version(), func(ctx context.Context, p views.Page) (templ.Component, error) {
		profile, err := view.Profile(ctx, school)
		if err != nil {
			return nil, err
		}
		return pages.SchoolPage(p, profile), nil
	})
}
