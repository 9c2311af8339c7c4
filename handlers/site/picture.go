package site

import (
	"context"
	"errors"
	"net/http"

	"github.com/labstack/echo/v4"

	"daka/handlers/web"
	"daka/services/store"
)

// sendPicture sends an uploaded picture, which it loads once for each tag. An empty tag means that there is none.
func (h Handlers) sendPicture(c echo.Context, key any, tag string, load func(context.Context) ([]byte, error)) error {
	if tag == "" {
		return echo.ErrNotFound
	}
	asset, err := h.Cache.AtOrBefore(c.Request().Context(), key, tag, func(ctx context.Context) (*web.Asset, error) {
		file, err := load(ctx)
		return web.NewAsset(http.DetectContentType(file), file), err
	})
	if errors.Is(err, store.ErrNotFound) {
		return echo.ErrNotFound
	}
	if err != nil {
		return err
	}
	return asset.Send(c, web.HourPolicy)
}
