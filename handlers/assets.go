package handlers

import (
	"path"
	"strings"

	"github.com/labstack/echo/v4"

	"daka/handlers/web"
	"daka/services/core/campaigns"
	"daka/static"
)

// contentTypes replaces the system's MIME table, which on Windows may call a script plain text.
var contentTypes = map[string]string{
	".css": "text/css; charset=utf-8",
	".js":  "text/javascript; charset=utf-8",
	".svg": "image/svg+xml",
}

func staticFiles() echo.HandlerFunc {
	assets := map[string]*web.Asset{}
	for name, content := range static.Files() {
		assets[name] = web.NewAsset(contentTypes[path.Ext(name)], content)
	}
	return func(c echo.Context) error {
		name := c.Param("name")
		switch asset := assets[name]; {
		case asset == nil:
			return echo.ErrNotFound
		case c.Request().URL.RequestURI() == static.URL(name):
			return asset.Send(c, web.VersionedPolicy)
		default:
			return asset.Send(c, web.HourPolicy)
		}
	}
}

func accentStylesheet(c echo.Context) error {
	accent, ok := campaigns.ParseAccent(strings.TrimSuffix(c.Param("name"), ".css"))
	if !ok {
		return echo.ErrNotFound
	}
	return web.NewAsset(contentTypes[".css"], static.AccentCSS(accent)).Send(c, web.HourPolicy)
}
