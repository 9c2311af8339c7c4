package site

import (
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"daka/handlers/web"
	"daka/services/platform/paths"
	"daka/services/platform/problem"
	"daka/views"
)

var (
	boardAddress = regexp.MustCompile(`^/c/([^/]+)/boards/([^/]+)/([^/]+)$`)
	embedAddress = regexp.MustCompile(`^/embed/([^/]+)/([^/]+)/([^/]+)$`)
)

// discoveryLink returns the oEmbed address for a page. Without a base URL it is relative, because a cached page must not repeat
// one request's Host header.
func (h Handlers) discoveryLink(address string) string {
	return h.BaseURL + paths.WithQuery(paths.OEmbed, "format", "json", "url", h.BaseURL+address)
}

// OEmbed describes one of this site's boards or embeds to an oEmbed consumer.
func (h Handlers) OEmbed(c echo.Context) error {
	c.Response().Header().Set(echo.HeaderAccessControlAllowOrigin, "*")
	locale := web.CookielessLocale(c)
	if format := c.QueryParam("format"); format != "" && format != "json" {
		return c.String(http.StatusNotImplemented, locale.T("error.oembed_format"))
	}
	frame, err := h.frameOf(c, c.QueryParam("url"))
	if err != nil {
		return err
	}
	if frame.Width, err = atMost(c, "maxwidth", frame.Width); err != nil {
		return err
	}
	if frame.Height, err = atMost(c, "maxheight", frame.Height); err != nil {
		return err
	}
	markup := frame.Fitted()
	if c.QueryParam("maxheight") != "" {
		markup = frame.Plain() // the script could make it taller
	}
	return c.JSON(http.StatusOK, map[string]any{
		"version": "1.0", "type": "rich", "title": frame.Title, "html": markup, "width": frame.Width, "height": frame.Height,
		"provider_name": views.Page{Locale: locale, Site: *h.Catalog.Site()}.SiteName(), "provider_url": frame.Origin + paths.Home,
	})
}

func (h Handlers) frameOf(c echo.Context, text string) (views.Frame, error) {
	if text == "" {
		return views.Frame{}, problem.New(problem.Invalid, "oembed_no_url")
	}
	notOurs := problem.New(problem.NotFound, "oembed_url")
	address, err := url.Parse(text)
	if err != nil || !h.isOwn(c, address) || !web.ValidText(address.Path) {
		return views.Frame{}, notOurs
	}
	options := map[string]string{}
	for name, values := range address.Query() {
		options[name] = values[0]
	}
	parts := embedAddress.FindStringSubmatch(address.Path)
	if parts == nil {
		parts = boardAddress.FindStringSubmatch(address.Path)
		options = map[string]string{
			"district": options["district"], "division": options["division"], "school": options["school"],
			"lang": options["lang"], "rows": strconv.Itoa(views.UsualEmbedRows),
		}
	}
	if parts == nil {
		return views.Frame{}, notOurs
	}
	ctx := c.Request().Context()
	campaign, err := h.Catalog.BySlug(ctx, parts[1])
	if err != nil {
		return views.Frame{}, err
	}
	embedding, err := h.Embedding(ctx, campaign, parts[2], parts[3], options)
	if err != nil {
		return views.Frame{}, err
	}
	return embedding.Frame(web.CookielessLocale(c), campaign, h.Origin(c)), nil
}

// isOwn reports whether an address is a bare path, or on this site by either scheme.
func (h Handlers) isOwn(c echo.Context, address *url.URL) bool {
	if address.Scheme == "" && address.Host == "" {
		return true
	}
	_, host, _ := strings.Cut(h.Origin(c), "://")
	return (address.Scheme == "http" || address.Scheme == "https") && strings.EqualFold(address.Host, host)
}

// atMost lowers size to the limit in a query parameter, if there is one.
func atMost(c echo.Context, parameter string, size int) (int, error) {
	text := c.QueryParam(parameter)
	if text == "" {
		return size, nil
	}
	limit, err := strconv.Atoi(text)
	if err != nil || limit < 1 {
		return 0, problem.New(problem.Invalid, "oembed_size", "Name", parameter)
	}
	return min(size, limit), nil
}
