package site

import (
	"cmp"
	"context"
	"strconv"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"daka/handlers/web"
	"daka/services/boards/rankings"
	"daka/services/domain/model"
	"daka/services/outcome/results"
	"daka/services/platform/paths"
	"daka/views"
	pages "daka/views/site"
)

// ResultsPage shows the awards.
func (h Handlers) ResultsPage(c echo.Context) error {
	ctx, campaign := c.Request().Context(), web.Campaign(c)
	view, err := h.Rankings.AwaitView(ctx, campaign)
	if err != nil {
		return err
	}
	address := paths.Campaign(campaign.Slug).Results()
	read := func(ctx context.Context, p views.Page) (templ.Component, error) {
		awards, err := h.Results.PublicAwards(ctx, campaign, view)
		if err != nil {
			return nil, err
		}
		return pages.ResultsPage(p, awards), nil
	}
	if !campaign.Announced() { // nobody is named yet
		return h.sharedOrOlder(c, address, awardsVersion{boards: view.Version(), stage: campaign.StageAt(h.Now())}, read)
	}
	version, err := view.NamedVersion(ctx)
	if err != nil {
		return err
	}
	return h.sharedFrom(c, address, version, read)
}

// WinnersPage shows one page of an award's winners.
func (h Handlers) WinnersPage(c echo.Context) error {
	ctx, campaign := c.Request().Context(), web.Campaign(c)
	tierID, err := web.ID(c, "tier")
	if err != nil {
		return err
	}
	group, badGroup := strconv.Atoi(cmp.Or(c.QueryParam("group"), "1"))
	page, badPage := strconv.Atoi(cmp.Or(c.QueryParam("page"), "1"))
	if badGroup != nil || badPage != nil {
		return echo.ErrNotFound
	}
	view, err := h.Rankings.AwaitView(ctx, campaign)
	if err != nil {
		return err
	}
	version, err := view.NamedVersion(ctx)
	if err != nil {
		return err
	}
	// A page that doesn't exist is an error, so it takes no room in the cache.
	asked := results.ListRequest{TierID: tierID, Group: group, Page: page}
	address := pages.WinnersAddress(paths.Campaign(campaign.Slug), asked)
	return h.sharedFrom(c, address, version, func(ctx context.Context, p views.Page) (templ.Component, error) {
		list, err := h.Results.PublicList(ctx, campaign, view, asked)
		if err != nil {
			return nil, err
		}
		return pages.WinnersPage(p, asked, list), nil
	})
}

type awardsVersion struct {
	boards rankings.Version
	stage  model.CampaignStage
}

type drawKey struct {
	campaignID, drawID int64
	file               string
	audiences          model.Audiences // so that no older version stands in for a file that is no longer public
}

// DrawFile sends a prize draw's list of candidates, or their drawn order.
func (h Handlers) DrawFile(c echo.Context) error {
	campaign := web.Campaign(c)
	id, err := web.ID(c, "draw")
	if err != nil {
		return err
	}
	key := drawKey{campaignID: campaign.ID, drawID: id, file: c.Param("file"), audiences: campaign.Audiences}
	if key.file != "candidates.txt" && key.file != "order.txt" {
		return echo.ErrNotFound // checked first, since computing the order is costly
	}
	asset, err := h.Cache.AtOrBefore(c.Request().Context(), key, campaign.Revision, func(ctx context.Context) (*web.Asset, error) {
		files, err := h.Results.PublicFiles(ctx, campaign, id)
		if err != nil {
			return nil, err
		}
		text, err := files.Named(key.file)
		if err != nil {
			return nil, err
		}
		return web.NewAsset(echo.MIMETextPlainCharsetUTF8, []byte(text)), nil
	})
	if err != nil {
		return err
	}
	return asset.Send(c, web.CookielessPolicy)
}

// OwnCertificate shows a student's certificates.
func (h Handlers) OwnCertificate(c echo.Context, student model.Student) error {
	campaign := web.Campaign(c)
	certificates, err := h.Results.OwnCertificates(c.Request().Context(), campaign, student)
	if err != nil {
		return err
	}
	marks, err := h.Results.MarksFor(c.Request().Context(), campaign, certificates)
	if err != nil {
		return err
	}
	sheets := pages.Sheets{Certificates: certificates, Marks: marks, Origin: h.Origin(c)}
	back := paths.Campaign(campaign.Slug).For(student.ID).Me()
	return web.Render(c, pages.Certificates(web.Page(c), sheets, back))
}

// VerifyCertificate shows the page that a certificate's QR code links to.
func (h Handlers) VerifyCertificate(c echo.Context) error {
	c.Response().Header().Set("X-Robots-Tag", "noindex")
	certificate, err := h.Results.Verify(c.Request().Context(), web.Campaign(c), c.Param("token"))
	if err != nil {
		return err
	}
	return web.Render(c, pages.Verification(web.Page(c), certificate))
}
