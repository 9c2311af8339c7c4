package site

import (
	"context"
	"net/http"
	"strconv"

	"github.com/labstack/echo/v4"

	"daka/handlers/web"
	"daka/services/core/campaigns"
	"daka/views/art"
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
	if err != nil {
		return err
	}
	return asset.Send(c, web.HourPolicy)
}

type pictureKey struct {
	campaignID int64
	tag        string
}

// Picture sends a cover, a logo or a task's picture. Nobody can guess the address of one that no page has shown yet.
func (h Handlers) Picture(c echo.Context) error {
	key := pictureKey{campaignID: web.Campaign(c).ID, tag: c.Param("tag")}
	return h.sendPicture(c, key, key.tag, func(ctx context.Context) ([]byte, error) {
		return h.Campaigns.Picture(ctx, key.campaignID, key.tag)
	})
}

// Art sends a growing picture.
func (h Handlers) Art(c echo.Context) error {
	accent, valid := campaigns.ParseAccent(c.Param("accent"))
	stage, err := strconv.Atoi(c.Param("stage"))
	if !valid || err != nil {
		return echo.ErrNotFound
	}
	picture := art.Picture(c.Param("picture"))
	asset, err := h.Cache.At(c.Request().Context(), picture.URL(accent, stage), nil, func(context.Context) (*web.Asset, error) {
		shapes := picture.Shapes(stage)
		if shapes == "" {
			return nil, echo.ErrNotFound
		}
		return web.NewAsset(web.SVG, art.Document(accent, shapes)), nil
	})
	if err != nil {
		return err
	}
	return asset.Send(c, web.VersionedPolicy)
}
