// Package site handles the public pages, the embeds, and the pages of students and guardians. me.go has the daily check-in.
package site

import (
	"context"
	"slices"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"daka/handlers/web"
	"daka/services/boards/goals"
	"daka/services/boards/rankings"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/civil"
	"daka/services/platform/paths"
	"daka/services/platform/problem"
	"daka/views"
	pages "daka/views/site"
)

// Handlers serves the public site.
type Handlers struct {
	*web.Site
	Services
}

// running returns the public campaigns that include today.
func (h Handlers) running() []*model.Campaign {
	return slices.DeleteFunc(h.Catalog.Listed(), func(c *model.Campaign) bool { return !c.Includes(c.Today(h.Now())) })
}

// onlyCampaign returns the one running campaign, or else the only one that is listed, or else nil.
func (h Handlers) onlyCampaign() *model.Campaign {
	for _, candidates := range [][]*model.Campaign{h.running(), h.Catalog.Listed()} {
		if len(candidates) == 1 {
			return candidates[0]
		}
	}
	return nil
}

// Home shows the running campaign, or a list of them.
func (h Handlers) Home(c echo.Context) error {
	if campaign := h.onlyCampaign(); campaign != nil {
		web.SetCampaign(c, campaign)
		return h.Front(c)
	}
	return web.Render(c, pages.Home(web.Page(c), h.Catalog.Listed(), h.Now()))
}

// Front shows a campaign's front page.
func (h Handlers) Front(c echo.Context) error {
	campaign := web.Campaign(c)
	notices, err := h.Notices.ForFamilies(c.Request().Context(), campaign, 0)
	if err != nil {
		return err
	}
	front, err := h.front(c.Request().Context(), campaign)
	if problem.Is(err, problem.Unavailable) {
		return web.Render(c, pages.FrontPage(web.Page(c), pages.Front{Now: h.Now(), Delayed: true, Notices: notices}))
	}
	if err != nil {
		return err
	}
	front.Notices = notices
	version := struct {
		view    rankings.Version
		boards  [3]rankings.Version
		totals  rankings.Totals
		phase   scoring.Phase
		today   civil.Day
		goal    goals.Goal
		notices string
	}{
		view: front.Version, boards: front.Versions(), totals: front.Totals,
		phase: campaign.PhaseAt(front.Now), today: campaign.Today(front.Now), goal: front.Goal, notices: versionOfNotices(notices),
	}
	return h.shared(c, paths.Campaign(campaign.Slug).Front(), version, func(p views.Page) templ.Component {
		return pages.FrontPage(p, front)
	})
}

// versionOfNotices holds what the front page shows of notices, so that a school's notice doesn't outdate it.
func versionOfNotices(notices []model.Notice) (version string) {
	for _, notice := range notices {
		version += notice.First.String() + notice.Wording + "\x00"
	}
	return version
}

func (h Handlers) front(ctx context.Context, campaign *model.Campaign) (pages.Front, error) {
	view, err := h.Rankings.AwaitView(ctx, campaign)
	if err != nil {
		return pages.Front{}, err
	}
	front := pages.Front{Now: h.Now(), AsOf: view.AsOf(), Version: view.Version()}
	if front.Highlights, err = view.Highlights(ctx, pages.FrontRows); err != nil {
		return front, err
	}
	if front.First == nil {
		if front.Daily, err = view.DailyCheckins(ctx, view.LastEnded()); err != nil {
			return front, err
		}
	}
	if front.Districts, err = h.Rankings.PublicDistricts(ctx, campaign); err != nil {
		return front, err
	}
	shared, err := h.Goals.Of(ctx, campaign, view, model.ClassOfSchool{})
	if err != nil {
		return front, err
	}
	front.Goal = shared.City
	front.Totals, err = view.Totals(ctx)
	return front, err
}

// Rules shows a campaign's rules.
func (h Handlers) Rules(c echo.Context) error {
	campaign := web.Campaign(c)
	return h.shared(c, paths.Campaign(campaign.Slug).Rules(), campaign.Revision, pages.RulesPage)
}
