package web

import (
	"fmt"
	"maps"
	"net/http"
	"net/url"

	"github.com/labstack/echo/v4"

	"daka/services/platform/problem"
)

const contentPolicy = "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self' data:; " +
	"connect-src 'self'; frame-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors "

// longestHost is a DNS name and a port. Without --base-url, the host goes into links and QR codes.
const longestHost = 253 + len(":65535")

// safeHeaders make every response private and unframable. Handlers of public responses override them.
var safeHeaders = http.Header{
	"Content-Security-Policy": {contentPolicy + "'none'"},
	"X-Frame-Options":         {"DENY"},
	"X-Content-Type-Options":  {"nosniff"},
	// With no-referrer, older browsers send "Origin: null", and every form would be refused.
	"Referrer-Policy": {"same-origin"},
	"Cache-Control":   {"private, no-store"},
}

// Guard returns middleware that sets the security headers, and refuses forged and malformed requests.
func Guard(baseURL string) (echo.MiddlewareFunc, error) {
	protection := http.NewCrossOriginProtection()
	if baseURL != "" {
		// This keeps forms working behind a proxy that rewrites Host.
		if err := protection.AddTrustedOrigin(baseURL); err != nil {
			return nil, fmt.Errorf("trusting the base URL: %w", err)
		}
	}
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			r, header := c.Request(), c.Response().Header()
			maps.Copy(header, safeHeaders)
			if protection.Check(r) != nil {
				return problem.New(problem.Forbidden, "cross_site")
			}
			if len(r.Host) > longestHost || !ValidText(r.Host) {
				return problem.New(problem.Invalid, "bad_request")
			}
			if !ValidText(r.URL.Path) {
				return problem.New(problem.NotFound, "no_page")
			}
			if r.URL.RawQuery != "" {
				if query, err := url.ParseQuery(r.URL.RawQuery); err != nil || !isText(query) {
					return problem.New(problem.Invalid, "bad_text")
				}
			}
			return next(c)
		}
	}, nil
}

// AllowFraming lets the given origins, or "*", show the reply in a frame.
func AllowFraming(c echo.Context, ancestors string) {
	header := c.Response().Header()
	header["Content-Security-Policy"] = []string{contentPolicy + ancestors}
	delete(header, "X-Frame-Options")
}

// Framable is middleware that lets any site frame a route's replies, so that its errors show in the frame too.
func Framable(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		AllowFraming(c, "*")
		return next(c)
	}
}
