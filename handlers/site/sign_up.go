package site

import (
	"slices"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"daka/handlers/web"
	"daka/services/domain/model"
	"daka/services/platform/input"
	"daka/views"
	pages "daka/views/site"
)

// FindSchool lets a family choose their district and school.
func (h Handlers) FindSchool(c echo.Context) error {
	if h.arrivedByWeChat(c) && h.hasChildHere(c) {
		return web.Redirect(c, campaignPaths(c).Me())
	}
	query := input.Excerpt(c.QueryParam("q"))
	found, err := h.JoinRequests.FindSchools(c.Request().Context(), web.Campaign(c), c.QueryParam("district"), query)
	if err != nil {
		return err
	}
	return web.Render(c, pages.FindSchool(web.Page(c), found, len(uncollected(h.heldHere(c))) > 0))
}

// WantSchoolForm asks which school a family misses.
func (h Handlers) WantSchoolForm(c echo.Context) error {
	if err := h.JoinRequests.RequireSignUp(web.Campaign(c)); err != nil {
		return err
	}
	form := views.Form{Values: map[string]string{"district": input.Excerpt(c.QueryParam("district"))}}
	return web.Render(c, pages.WantSchool(web.Page(c), form))
}

type wantSchoolForm struct {
	School   string `form:"school"`
	District string `form:"district"`
}

// WantSchool tells the office of a missing school.
func (h Handlers) WantSchool(c echo.Context) error {
	posted, err := web.BindForm[wantSchoolForm](c)
	if err != nil {
		return err
	}
	schoolID, err := h.JoinRequests.WantSchool(c.Request().Context(), web.Campaign(c), posted.School, posted.District, c.RealIP())
	if err != nil {
		return web.RenderFormError(c, err, func(form views.Form) templ.Component { return pages.WantSchool(web.Page(c), form) })
	}
	if schoolID != 0 {
		return web.RedirectWithFlash(c, campaignPaths(c).SignUpAt(schoolID), web.Flash{Key: "school_is_listed"})
	}
	return web.RedirectWithFlash(c, campaignPaths(c).Front(), web.Flash{Key: "school_wanted"})
}

// withoutCode returns what the sign-in page offers a family that has no code.
func (h Handlers) withoutCode(c echo.Context) (ways pages.WithoutCode) {
	ways.SignUps = slices.DeleteFunc(h.Catalog.Listed(), func(campaign *model.Campaign) bool {
		return h.JoinRequests.RequireSignUp(campaign) != nil
	})
	open, _ := h.unsettled(c, h.heldHere(c)) // the form matters more than this link
	if len(open) > 0 {
		ways.Asked = h.campaignOf(open[len(open)-1].Held)
	}
	return ways
}
