package site

import (
	"context"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"daka/handlers/web"
	"daka/services/domain/scoring"
	"daka/services/outcome/bulletin"
	"daka/services/platform/paths"
	"daka/services/platform/problem"
	"daka/views"
	pages "daka/views/site"
)

// BulletinPage shows a day's or a week's bulletin.
func (h Handlers) BulletinPage(c echo.Context) error {
	reading, err := h.Bulletin(c)
	if bulletin.Absence(err) != nil && c.Param("day") == "" {
		return web.Render(c, pages.NoBulletinPage(web.Page(c), bulletin.Absence(err)))
	}
	if err != nil {
		return err
	}
	address := campaignPaths(c).Bulletin(reading.Name)
	read := func(_ context.Context, p views.Page) (templ.Component, error) {
		p.OEmbed = h.discoveryLink(address)
		return pages.BulletinPage(p, reading), nil
	}
	return h.sharedFrom(c, pages.OfEdition(address, reading.Bulletin), reading.Version, read)
}

type bulletinEmbedVersion struct {
	reading bulletin.Version
	absence *problem.Problem
	phase   scoring.Phase
}

// BulletinEmbed is Embed for a bulletin. Until the bulletin is published, it shows a placeholder.
func (h Handlers) BulletinEmbed(c echo.Context) error {
	campaign := web.Campaign(c)
	limitFraming(c)
	embedding, err := web.EmbedLook(web.Queried(c))
	if err != nil {
		return err
	}
	reading, err := h.Bulletins.Read(c.Request().Context(), campaign, c.Param("day"), "")
	absence := bulletin.Absence(err)
	if err != nil && absence == nil {
		return err
	}
	embedding.Period = reading.Period.String()
	key := embedKey{campaignID: campaign.ID, embedding: embedding, locale: web.CookielessLocale(c)}
	version := bulletinEmbedVersion{reading: reading.Version, absence: absence, phase: campaign.PhaseAt(h.Now())}
	asset, err := h.Cache.At(c.Request().Context(), key, version, func(ctx context.Context) (*web.Asset, error) {
		page := views.Page{Locale: key.locale, Campaign: campaign, Site: *h.Catalog.Site()}
		page.OEmbed = h.discoveryLink(embedding.Styled(paths.Embed(campaign.Slug).Bulletin(embedding.Period)))
		return web.HTMLAsset(ctx, pages.BulletinEmbed(page, embedding, reading.Bulletin, absence, version.phase))
	})
	if err != nil {
		return err
	}
	return asset.Send(c, web.EmbedPolicy)
}
