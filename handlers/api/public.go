package api

import (
	_ "embed"
	"maps"
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"daka/handlers/web"
	"daka/services/platform/paths"
)

//go:embed openapi.json
var openAPI []byte

// OpenAPI returns a handler that sends the description of the API.
func OpenAPI() echo.HandlerFunc {
	asset := web.NewAsset(echo.MIMEApplicationJSON, openAPI)
	return func(c echo.Context) error { return asset.Send(c, web.HourPolicy) }
}

func isPublicRead(path string) bool {
	slugAndRest, ofCampaign := strings.CutPrefix(path, paths.APICampaignPrefix)
	if !ofCampaign {
		return path == paths.OpenAPI
	}
	_, rest, _ := strings.Cut(slugAndRest, "/")
	return strings.HasPrefix(rest, "boards/") || strings.HasPrefix(rest, "bulletin/")
}

// The same headers go to every origin, and without one, so that a CDN may keep a single copy.
var (
	anyOriginHeaders = http.Header{
		echo.HeaderAccessControlAllowOrigin:   {"*"},
		echo.HeaderAccessControlExposeHeaders: {"ETag, Retry-After"},
	}
	preflightHeaders = http.Header{
		echo.HeaderAccessControlAllowMethods: {"GET, HEAD"},
		echo.HeaderAccessControlAllowHeaders: {"*"},
		echo.HeaderAccessControlMaxAge:       {"86400"},
	}
)

// ShareReads is middleware that adds CORS headers to the public read routes. It runs before routing, so that scripts can read
// errors too. The router itself answers a preflight.
func ShareReads(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		if isPublicRead(echo.GetPath(c.Request())) {
			maps.Copy(c.Response().Header(), anyOriginHeaders)
			if c.Request().Method == http.MethodOptions {
				maps.Copy(c.Response().Header(), preflightHeaders)
			}
		}
		return next(c)
	}
}
