package site

import (
	"context"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"daka/handlers/web"
	"daka/views"
)

// pageKey names a shared page. Its address is rebuilt from validated parts, never copied from a request.
type pageKey struct {
	locale  *views.Locale
	address string
	// mayBeLate keeps such pages apart, so that none falls back on one that had names at the same address.
	mayBeLate bool
}

// pageReader reads a page's data, only when it must be rendered.
type pageReader func(context.Context, views.Page) (templ.Component, error)

// shared sends a page that is rendered once for each version of what it shows.
func (h Handlers) shared(c echo.Context, address string, version any, page func(views.Page) templ.Component) error {
	return h.sharedFrom(c, address, version, func(_ context.Context, p views.Page) (templ.Component, error) { return page(p), nil })
}

// sharedFrom is shared for a page whose data is yet to be read.
func (h Handlers) sharedFrom(c echo.Context, address string, version any, read pageReader) error {
	return h.sendShared(c, pageKey{locale: web.Locale(c), address: address, mayBeLate: false}, version, read)
}

// sharedOrOlder is sharedFrom for a page that names no child. An older one stands in while a store is away.
func (h Handlers) sharedOrOlder(c echo.Context, address string, version any, read pageReader) error {
	return h.sendShared(c, pageKey{locale: web.Locale(c), address: address, mayBeLate: true}, version, read)
}

func (h Handlers) sendShared(c echo.Context, key pageKey, version any, read pageReader) error {
	if web.Personal(c) {
		page, err := read(c.Request().Context(), web.PageAt(c, key.address))
		if err != nil {
			return err
		}
		return web.Render(c, page)
	}
	get := h.Cache.At
	if key.mayBeLate {
		get = h.Cache.AtOrBefore
	}
	asset, err := get(c.Request().Context(), key, version, func(ctx context.Context) (*web.Asset, error) {
		page, err := read(ctx, web.PageAt(c, key.address))
		if err != nil {
			return nil, err
		}
		return web.HTMLAsset(ctx, page)
	})
	if err != nil {
		return err
	}
	return asset.Send(c, web.PagePolicy)
}
