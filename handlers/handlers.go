// Package handlers builds the HTTP server. Start at routes.go, which lists every route with its handler in site, staff or api.
package handlers

import (
	"log/slog"
	"net"
	"strings"

	"github.com/labstack/echo/v4"

	"daka/handlers/site"
	"daka/handlers/web"
	"daka/jobs"
	"daka/services"
	"daka/views"
)

// Config says how the site is reached, and what it logs.
type Config struct {
	BaseURL        string
	TrustedProxies []*net.IPNet
	LocalProxy     bool         // trusts any peer as a proxy, in place of TrustedProxies; only for a server on loopback
	Log            *slog.Logger // nil for the default
	LogRequests    bool         // logs every request, not only the failed and the slow
}

// New returns the HTTP handler of the whole site.
func New(app *services.App, scheduler *jobs.Scheduler, config Config) (*echo.Echo, error) {
	guard, err := web.Guard(config.BaseURL)
	if err != nil {
		return nil, err
	}
	e := echo.New()
	e.HTTPErrorHandler = web.HandleError
	e.IPExtractor = clientAddress(config.TrustedProxies)
	if config.LocalProxy {
		e.IPExtractor = addressFromLocalProxy
	}
	shared := &web.Site{
		Services: web.ServicesOf(app), Cache: web.NewCache(), Parts: views.NewParts(), BaseURL: config.BaseURL,
		Sessions: web.NewSessions(app.Keys, strings.HasPrefix(config.BaseURL, "https:")),
	}
	e.Use(newObserver(app.Metrics, config).middleware, site.Handlers{Site: shared, Services: site.ServicesOf(app)}.LeaveFailedScans, guard)
	addRoutes(e, app, scheduler, shared)
	return e, nil
}
