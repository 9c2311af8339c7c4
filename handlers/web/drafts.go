package web

import (
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/platform/problem"
)

// DraftReply answers a request that the gate keeps out of a draft. Unless the request proves that it knows of the draft,
// with a slip, a join link or a key, the reply must be campaigns.NotFound.
type DraftReply func(echo.Context, *model.Campaign) error

// WithCampaign is middleware that finds the campaign of the route's :slug. It is the gate: only a draft's staff get past it.
func (s *Site) WithCampaign(next echo.HandlerFunc) echo.HandlerFunc {
	return s.WithCampaignOr(func(echo.Context, *model.Campaign) error { return campaigns.NotFound() })(next)
}

// WithCampaignOr is WithCampaign with another reply for those who are kept out. Staff may only read a draft's public pages.
func (s *Site) WithCampaignOr(keptOut DraftReply) echo.MiddlewareFunc {
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			campaign, err := s.Catalog.BySlug(c.Request().Context(), c.Param("slug"))
			if err != nil {
				return err
			}
			if campaign.Draft {
				visible, err := s.MaySee(c, campaign)
				if err != nil {
					return err
				}
				if method := c.Request().Method; !visible || method != http.MethodGet && method != http.MethodHead {
					return keptOut(c, campaign)
				}
			}
			SetCampaign(c, campaign)
			return next(c)
		}
	}
}

// MaySee reports whether the request may see a campaign's public pages.
func (s *Site) MaySee(c echo.Context, campaign *model.Campaign) (bool, error) {
	if !campaign.Draft {
		return true, nil
	}
	session := staffSession(s.Sessions.previews.read(c))
	if session.StaffID == 0 {
		return false, nil
	}
	actor, err := s.Accounts.Resume(c.Request().Context(), session)
	if problem.Is(err, problem.SignedOut) {
		return false, nil
	}
	return err == nil && actor.RequireAnyRole(campaign.ID) == nil && !s.LacksSecondFactor(actor), err
}

// LacksSecondFactor reports whether staff must add a second factor before they may do anything else.
func (s *Site) LacksSecondFactor(actor access.Actor) bool {
	return actor.Administrator && !actor.SecondFactor && s.Catalog.Site().SecondFactorRequired
}

// AllowPreviews gives the gate's cookie to staff who have a draft, but signed in under a release that set none.
func (s *Site) AllowPreviews(c echo.Context, actor access.Actor) error {
	hasDraft := slices.ContainsFunc(s.Catalog.All(), func(campaign *model.Campaign) bool {
		return campaign.Draft && actor.RequireAnyRole(campaign.ID) == nil
	})
	if !hasDraft || slices.Equal(s.Sessions.previews.read(c), s.Sessions.staff.read(c)) {
		return nil
	}
	return s.Sessions.previews.write(c, s.Sessions.staff.read(c))
}

// inDraft reports whether the reply shows a draft, so that no cache outside this server may keep it.
func inDraft(c echo.Context) bool {
	campaign := Campaign(c)
	return campaign != nil && campaign.Draft
}
