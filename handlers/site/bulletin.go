package site

import (
	"context"
	"errors"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"daka/handlers/web"
	"daka/services/boards/rankings"
	"daka/services/domain/scoring"
	"daka/services/outcome/bulletin"
	"daka/services/platform/paths"
	"daka/views"
	pages "daka/views/site"
)

// BulletinPage shows a day's or a week's bulletin.
func (h Handlers) BulletinPage(c echo.Context) error {
	campaign := web.Campaign(c)
	view, period, err := h.Bulletin(c)
	if errors.Is(err, bulletin.ErrNotYet) && c.Param("day") == "" {
		return web.Render(c, pages.NoBulletinPage(web.Page(c)))
	}
	if err != nil {
		return err
	}
	address := campaignPaths(c).Bulletin(period.String())
	read := func(ctx context.Context, p views.Page) (templ.Component, error) {
		b, err := h.Bulletins.Of(ctx, campaign, view, period)
		if err != nil {
			return nil, err
		}
		days, weeks := bulletin.Published(campaign, view, scoring.Daily), bulletin.Published(campaign, view, scoring.Weekly)
		p.OEmbed = h.discoveryLink(address)
		return pages.BulletinPage(p, b, days, weeks), nil
	}
	return h.sharedFrom(c, address, view.Version(), read)
}

type bulletinEmbedVersion struct {
	boards rankings.Version
	phase  scoring.Phase
}

// BulletinEmbed is Embed for a bulletin. Until the bulletin is published, it shows a placeholder.
func (h Handlers) BulletinEmbed(c echo.Context) error {
	campaign := web.Campaign(c)
	limitFraming(c)
	embedding, err := web.EmbedLook(web.Queried(c))
	if err != nil {
		return err
	}
	view, period, err := h.Bulletin(c)
	published := err == nil
	if !published && !errors.Is(err, bulletin.ErrNotYet) {
		return err
	}
	embedding.Period = period.String()
	key := embedKey{campaignID: campaign.ID, embedding: embedding, locale: web.CookielessLocale(c)}
	version := bulletinEmbedVersion{boards: view.Version(), phase: campaign.PhaseAt(h.Now())}
	asset, err := h.Cache.At(c.Request().Context(), key, version, func(ctx context.Context) (*web.Asset, error) {
		page := views.Page{Locale: key.locale, Campaign: campaign, Site: *h.Catalog.Site()}
		page.OEmbed = h.discoveryLink(embedding.Styled(paths.Embed(campaign.Slug).Bulletin(embedding.Period)))
		if !published {
			return web.HTMLAsset(ctx, pages.BulletinEmbed(page, embedding, nil, version.phase))
		}
		b, err := h.Bulletins.Of(ctx, campaign, view, period)
		if err != nil {
			return nil, err
		}
		return web.HTMLAsset(ctx, pages.BulletinEmbed(page, embedding, &b, version.phase))
	})
	if err != nil {
		return err
	}
	return asset.Send(c, web.EmbedPolicy)
}
