// Package handlers is Daka's HTTP side. routes.go lists every route.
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

// Config says how the site is reached.
type Config struct {
	BaseURL        string
	TrustedProxies []*net.IPNet
	LocalProxy     bool         // believes whoever connects, in place of TrustedProxies; only for a server on loopback
	Log            *slog.Logger // nil for the default
	LogRequests    bool         // all of them, and not only the failed and the slow
}

// New returns the whole site.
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
