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

// sendPicture sends an uploaded picture, and caches it by its tag. An empty tag means that there is no picture.
func (h Handlers) sendPicture(c echo.Context, key any, tag string, load func(context.Context) ([]byte, error)) error {
	if tag == "" {
		return echo.ErrNotFound
	}
	asset, err := h.Cache.AtOrBefore(c.Request().Context(), key, tag, func(ctx context.Context) (*web.Asset, error) {
		file, err := load(ctx)
		if err != nil {
			return nil, err
		}
		return web.NewAsset(http.DetectContentType(file), file), nil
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

// Picture sends a cover, a logo or a task's picture. Its tag can't be guessed, so a picture stays secret until a page links to it.
func (h Handlers) Picture(c echo.Context) error {
	key := pictureKey{campaignID: web.Campaign(c).ID, tag: c.Param("tag")}
	return h.sendPicture(c, key, key.tag, func(ctx context.Context) ([]byte, error) {
		return h.Campaigns.Picture(ctx, key.campaignID, key.tag)
	})
}

// Art sends one stage of a progress illustration, such as the growing tree.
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
