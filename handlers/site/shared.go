package site

import (
	"context"
	"strings"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"daka/handlers/web"
	"daka/services/domain/model"
	"daka/views"
)

// pageKey is the cache key of a public page. Its address is rebuilt from validated parts, never copied from a request.
type pageKey struct {
	locale  *views.Locale
	address string
	// campaignID tells a campaign from a deleted one that had its address, and draft from itself before it was published.
	campaignID int64
	draft      bool
	// mayBeLate allows an older version. As part of the key, it prevents falling back on a page that showed names.
	mayBeLate bool
	// audiences is set with mayBeLate. It prevents falling back on a page that showed a board which is no longer public.
	audiences model.Audiences
	// namesChild marks the copy for shared phones, whose links hold anyChild.
	namesChild bool
}

// anyChild stands for the chosen sibling in a cached page's links. It is replaced on the way out, so no child enters the cache.
const anyChild = "student=CHOSEN"

// pageReader loads a page's data and returns its template. It runs only on a cache miss.
type pageReader func(context.Context, views.Page) (templ.Component, error)

// shared sends a public page, which is rendered once for each version of its data.
func (h Handlers) shared(c echo.Context, address string, version any, page func(views.Page) templ.Component) error {
	return h.sharedFrom(c, address, version, func(_ context.Context, p views.Page) (templ.Component, error) { return page(p), nil })
}

// sharedFrom is shared for a page whose data is loaded only on a cache miss.
func (h Handlers) sharedFrom(c echo.Context, address string, version any, read pageReader) error {
	return h.sendShared(c, pageKey{locale: web.Locale(c), address: address}, version, read)
}

// sharedOrOlder is sharedFrom for a page that names no child. While a store is down, it sends an older version.
func (h Handlers) sharedOrOlder(c echo.Context, address string, version any, read pageReader) error {
	key := pageKey{locale: web.Locale(c), address: address, mayBeLate: true, audiences: web.Campaign(c).Audiences}
	return h.sendShared(c, key, version, read)
}

func (h Handlers) sendShared(c echo.Context, key pageKey, version any, read pageReader) error {
	p := web.Page(c)
	key.campaignID, key.draft = p.Campaign.ID, p.Campaign.Draft
	p.Address = p.Link(key.address)
	if web.FlashOf(c).Key != "" {
		page, err := read(c.Request().Context(), p)
		if err != nil {
			return err
		}
		return web.Render(c, page)
	}
	chosen := p.LinkQuery
	if chosen != "" {
		key.namesChild, p.LinkQuery = true, anyChild
		p.Address = p.Link(key.address)
	}
	get := h.Cache.At
	if key.mayBeLate {
		get = h.Cache.AtOrBefore
	}
	asset, err := get(c.Request().Context(), key, version, func(ctx context.Context) (*web.Asset, error) {
		page, err := read(ctx, p)
		if err != nil {
			return nil, err
		}
		return web.HTMLAsset(ctx, page)
	})
	if err != nil {
		return err
	}
	if chosen != "" {
		return web.Render(c, templ.Raw(strings.ReplaceAll(asset.Text(), anyChild, chosen)))
	}
	return asset.Send(c, web.PagePolicy)
}
