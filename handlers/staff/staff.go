// Package staff handles the pages under /admin. The services, not these handlers, decide who may do what. Start at Request.
package staff

import (
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"daka/handlers/web"
	"daka/jobs"
	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/services/platform/civil"
	"daka/services/platform/paths"
	pages "daka/views/staff"
)

// Handlers serves the staff pages.
type Handlers struct {
	*web.Site
	Services
	Jobs *jobs.Scheduler
}

// Request is a request of a signed-in member of staff.
type Request struct {
	echo.Context
	ctx      context.Context
	actor    access.Actor
	campaign *model.Campaign // the campaign of the route's :slug, or nil

	today      civil.Day // in the campaign's time zone
	hasRewards bool
}

// SignedIn wraps a handler that needs signed-in staff. It also loads the route's campaign, and enforces a required second factor.
func (h Handlers) SignedIn(handle func(Request) error) echo.HandlerFunc {
	return func(c echo.Context) error {
		r := Request{Context: c, ctx: c.Request().Context()}
		var err error
		if r.actor, err = h.Accounts.Resume(r.ctx, h.Sessions.Staff(c)); err != nil {
			return err
		}
		if h.LacksSecondFactor(r.actor) && !strings.HasPrefix(c.Path(), paths.AdminAccount) && c.Path() != paths.AdminSignOut {
			return web.RedirectWithFlash(c, paths.AdminAccount, web.Flash{Key: "second_factor_needed"})
		}
		if err := h.AllowPreviews(c, r.actor); err != nil {
			return err
		}
		allowTime(c)
		if slug := c.Param("slug"); slug != "" {
			if r.campaign, err = h.Campaigns.Open(r.ctx, r.actor, slug); err != nil {
				return err
			}
			web.SetCampaign(c, r.campaign)
			r.today = r.campaign.Today(h.Now())
			if r.hasRewards, err = h.Rewards.Exist(r.ctx, r.campaign.ID); err != nil {
				return err
			}
		}
		return handle(r)
	}
}

// Once makes a form idempotent: see web.Site.Once.
func (h Handlers) Once(handle func(Request) error) func(Request) error {
	return func(r Request) error {
		return h.Site.Once(r.Context, r.actor.ID, func(c echo.Context) error {
			r.ctx = c.Request().Context()
			return handle(r)
		})
	}
}

// allowTime lifts the server's timeouts for staff, whose uploads, exports and previews are large.
func allowTime(c echo.Context) {
	const longestTask = 10 * time.Minute
	connection, deadline := http.NewResponseController(c.Response()), time.Now().Add(longestTask)
	// A writer without deadlines has nothing to lift.
	_ = connection.SetReadDeadline(deadline)
	_ = connection.SetWriteDeadline(deadline)
}

func (r Request) page() pages.Page {
	page := pages.Page{Page: web.Page(r), Actor: r.actor, FlashKey: web.FlashOf(r).Key, Today: r.today, HasRewards: r.hasRewards}
	page.Administrator = r.actor.Administrator
	return page
}

// pageAt is page for a POST whose response shows the page of another address.
func (r Request) pageAt(address string) pages.Page {
	page := r.page()
	page.Address = address
	return page
}

// admin builds the addresses of the campaign's staff pages.
func (r Request) admin() paths.StaffPages { return paths.Staff(r.campaign.Slug) }

// done redirects after a successful form, with the flash message of a key.
func (r Request) done(address, flashKey string) error {
	return web.RedirectWithFlash(r, address, web.Flash{Key: flashKey})
}
