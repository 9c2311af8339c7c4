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

// BulletinPicturePage offers a bulletin as a PNG.
func (h Handlers) BulletinPicturePage(c echo.Context) error {
	reading, err := h.Bulletin(c)
	if err != nil {
		return err
	}
	b, to := reading.Bulletin, campaignPaths(c)
	return picturePage(c, pages.OfEdition(to.BulletinPicture(b.Name), b), b.Name, pages.OfEdition(to.Bulletin(b.Name), b))
}

// BulletinPicture sends the SVG from which the browser draws the bulletin's PNG.
func (h Handlers) BulletinPicture(c echo.Context) error {
	reading, err := h.Bulletin(c)
	if err != nil {
		return err
	}
	address := pages.OfEdition(campaignPaths(c).Bulletin(reading.Name), reading.Bulletin)
	return h.sendPoster(c, address, reading.Version, func(p views.Page, origin string) templ.Component {
		return pages.BulletinPicture(p, reading.Bulletin, origin)
	})
}

// BoardPicturePage offers a public board as a PNG.
func (h Handlers) BoardPicturePage(c echo.Context) error {
	board, _, err := h.Board(c)
	if err != nil {
		return err
	}
	campaign, period := web.Campaign(c), board.Period.String()
	picture := paths.WithValues(campaignPaths(c).BoardPicture(string(board.Kind), period), views.Filters(board.Query))
	return picturePage(c, picture, string(board.Kind)+"-"+period, pages.BoardPath(campaign, board.Query, period))
}

// BoardPicture sends the SVG from which the browser draws the board's PNG.
func (h Handlers) BoardPicture(c echo.Context) error {
	board, _, err := h.Board(c)
	if err != nil {
		return err
	}
	address := pages.BoardPath(web.Campaign(c), board.Query, board.Period.String())
	return h.sendPoster(c, address, board.Version, func(p views.Page, origin string) templ.Component {
		return pages.BoardPicture(p, board, origin)
	})
}

func picturePage(c echo.Context, picture, name, back string) error {
	page := web.Page(c)
	inItsLanguage := views.Page{Address: picture}.With("lang", page.Tag)
	return web.Render(c, pages.PicturePage(page, inItsLanguage, page.Campaign.Slug+"-"+name, back))
}

// posterKey is the cache key of a page's picture.
type posterKey pageKey

// posterVersion holds the origin in a picture's QR code. Without a base URL that is the visitor's own Host header, so the
// picture must go to nobody who named another.
type posterVersion struct {
	content any
	origin  string
}

func (h Handlers) sendPoster(c echo.Context, address string, content any, draw func(views.Page, string) templ.Component) error {
	version := posterVersion{content: content, origin: h.Origin(c)}
	key := posterKey{locale: web.CookielessLocale(c), address: address, campaignID: web.Campaign(c).ID}
	asset, err := h.Cache.At(c.Request().Context(), key, version, func(ctx context.Context) (*web.Asset, error) {
		page := views.Page{Locale: key.locale, Campaign: web.Campaign(c), Site: *h.Catalog.Site()}
		return web.RenderedAsset(ctx, web.SVG, draw(page, version.origin))
	})
	if err != nil {
		return err
	}
	return asset.Send(c, web.CookielessPolicy)
}
