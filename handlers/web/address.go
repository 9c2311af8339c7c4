package web

import (
	"net/http"
	"net/url"
	"path"
	"strings"

	"github.com/labstack/echo/v4"
)

// pageAddress returns an address at which a GET shows the request's page. For a POST-only route, it is the page that held the form.
func pageAddress(c echo.Context) string {
	r := c.Request()
	if r.Method == http.MethodPost && !opens(c, r.URL.Path) {
		return originOfForm(c)
	}
	return local(r.URL)
}

// originOfForm returns the referring page, or else the nearest page above the request's path.
func originOfForm(c echo.Context) string {
	r := c.Request()
	if from, err := url.Parse(r.Referer()); err == nil && from.Host == r.Host && opens(c, from.Path) {
		return local(from)
	}
	above := path.Dir(path.Clean("/" + r.URL.Path))
	for above != "/" && (!opens(c, above) || download.MatchString(above)) {
		above = path.Dir(above)
	}
	return local(&url.URL{Path: above})
}

// local returns an address's path and query with exactly one leading slash, so that a link to it can't lead to another host.
func local(address *url.URL) string { return "/" + strings.TrimLeft(address.RequestURI(), `/\`) }

// opens reports whether a path answers GET.
func opens(c echo.Context, path string) bool {
	probe := c.Echo().NewContext(nil, nil)
	c.Echo().Router().Find(http.MethodGet, path, probe)
	// Echo lets a route's last parameter take further segments.
	sameDepth := strings.Count(probe.Path(), "/") == strings.Count(path, "/")
	return sameDepth && probe.Get(echo.ContextKeyHeaderAllow) == nil
}
