package site

import (
	"context"

	"github.com/labstack/echo/v4"

	"daka/handlers/web"
	"daka/services/boards/goals"
	"daka/services/boards/rankings"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/paths"
	"daka/views"
	pages "daka/views/site"
)

type embedKey struct {
	campaignID int64
	embedding  views.Embedding
	locale     *views.Locale
}

type embedVersion struct {
	board rankings.Version
	phase scoring.Phase // changes even while the board is frozen
}

// Embed shows a board for another site's iframe. It neither reads nor sets a cookie.
func (h Handlers) Embed(c echo.Context) error {
	ctx, campaign := c.Request().Context(), web.Campaign(c)
	limitFraming(c)
	embedding, err := h.Embedding(ctx, campaign, c.Param("board"), c.Param("period"), web.Queried(c))
	if err != nil {
		return err
	}
	board, _, err := h.Board(c)
	if err != nil {
		return err
	}
	locale, phase := web.CookielessLocale(c), campaign.PhaseAt(h.Now())
	key := embedKey{campaignID: campaign.ID, embedding: embedding, locale: locale}
	version := embedVersion{board: board.Version, phase: phase}
	asset, err := h.Cache.At(ctx, key, version, func(ctx context.Context) (*web.Asset, error) {
		page := views.Page{Locale: locale, Campaign: campaign, Site: *h.Catalog.Site()}
		page.OEmbed = h.discoveryLink(embedding.Path(campaign))
		return web.HTMLAsset(ctx, pages.Embed(page, embedding, board, phase))
	})
	if err != nil {
		return err
	}
	return asset.Send(c, web.EmbedPolicy)
}

func limitFraming(c echo.Context) {
	if origins := web.Campaign(c).FrameOrigins; origins != "" {
		web.AllowFraming(c, "'self' "+origins) // 'self' is for the builder's preview
	}
}

type goalVersion struct {
	revision int64
	goal     goals.Goal
	phase    scoring.Phase
}

// GoalEmbed is Embed for the city's goal.
func (h Handlers) GoalEmbed(c echo.Context) error {
	ctx, campaign := c.Request().Context(), web.Campaign(c)
	limitFraming(c)
	embedding, err := web.EmbedLook(web.Queried(c))
	if err != nil {
		return err
	}
	view, err := h.Rankings.AwaitView(ctx, campaign)
	if err != nil {
		return err
	}
	shared, err := h.Goals.Of(ctx, campaign, view, model.ClassOfSchool{})
	if err != nil {
		return err
	}
	key := embedKey{campaignID: campaign.ID, embedding: embedding, locale: web.CookielessLocale(c)}
	version := goalVersion{revision: campaign.Revision, goal: shared.City, phase: campaign.PhaseAt(h.Now())}
	asset, err := h.Cache.At(ctx, key, version, func(ctx context.Context) (*web.Asset, error) {
		page := views.Page{Locale: key.locale, Campaign: campaign, Site: *h.Catalog.Site()}
		page.OEmbed = h.discoveryLink(embedding.Styled(paths.Embed(campaign.Slug).Goal()))
		return web.HTMLAsset(ctx, pages.GoalEmbed(page, embedding, shared.City, version.phase))
	})
	if err != nil {
		return err
	}
	return asset.Send(c, web.EmbedPolicy)
}
