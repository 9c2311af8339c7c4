package site

import (
	"cmp"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"daka/handlers/web"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/outcome/bulletin"
	"daka/services/platform/paths"
	"daka/services/platform/problem"
	"daka/views"
)

// embeddable matches the address of a page or an embed, and captures which of the two it is, the slug, and the rest.
var embeddable = regexp.MustCompile(`^/(c|embed)/([^/]+)/(.+)$`)

// discoveryLink returns the oEmbed address for a page. Without a base URL it is relative, because a cached page must not repeat
// one request's Host header.
func (h Handlers) discoveryLink(address string) string {
	return h.BaseURL + paths.WithQuery(paths.OEmbed, "format", "json", "url", h.BaseURL+address)
}

// OEmbed describes one of this site's boards, bulletins or embeds to an oEmbed consumer.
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
	address, err := url.Parse(text)
	if err != nil || !h.isOwn(c, address) || !web.ValidText(address.Path) {
		return views.Frame{}, errNotEmbeddable
	}
	match := embeddable.FindStringSubmatch(address.Path)
	if match == nil {
		return views.Frame{}, errNotEmbeddable
	}
	campaign, err := h.Catalog.BySlug(c.Request().Context(), match[2])
	if err != nil {
		return views.Frame{}, err
	}
	if visible, err := h.MaySee(c, campaign); !visible {
		return views.Frame{}, cmp.Or(err, campaigns.NotFound())
	}
	isPage, parts := match[1] == "c", strings.Split(match[3], "/")
	options := embedOptions(address.Query(), isPage)
	switch {
	case parts[0] == "bulletin" && len(parts) == 2:
		return h.bulletinFrame(c, campaign, parts[1], options)
	case isPage && match[3] == "bulletin":
		return h.bulletinFrame(c, campaign, string(scoring.Daily), options)
	case !isPage && match[3] == "goal":
		return h.goalFrame(c, campaign, options)
	case isPage && parts[0] == "boards" && len(parts) == 3:
		return h.boardFrame(c, campaign, parts[1], parts[2], options)
	case !isPage && len(parts) == 2:
		return h.boardFrame(c, campaign, parts[0], parts[1], options)
	default:
		return views.Frame{}, errNotEmbeddable
	}
}

var errNotEmbeddable = problem.New(problem.NotFound, "oembed_url")

// embedOptions reads an address's options. A page has only its filters and language, and gets the usual number of rows.
func embedOptions(query url.Values, isPage bool) map[string]string {
	if isPage {
		return map[string]string{
			"district": query.Get("district"), "division": query.Get("division"), "school": query.Get("school"),
			"lang": query.Get("lang"), "rows": strconv.Itoa(views.UsualEmbedRows),
		}
	}
	options := map[string]string{}
	for name := range query {
		options[name] = query.Get(name)
	}
	return options
}

func (h Handlers) boardFrame(
	c echo.Context, campaign *model.Campaign, board, period string, options map[string]string,
) (views.Frame, error) {
	embedding, err := h.Embedding(c.Request().Context(), campaign, board, period, options)
	if err != nil {
		return views.Frame{}, err
	}
	return embedding.Frame(web.CookielessLocale(c), campaign, h.Origin(c)), nil
}

func (h Handlers) goalFrame(c echo.Context, campaign *model.Campaign, options map[string]string) (views.Frame, error) {
	look, err := web.EmbedLook(options)
	if err != nil {
		return views.Frame{}, err
	}
	frame := views.GoalFrame(look.Locale(web.CookielessLocale(c)), campaign, h.Origin(c))
	frame.Path = look.Styled(frame.Path)
	return frame, nil
}

// bulletinFrame also accepts a bulletin that is yet to come, as its embed does.
func (h Handlers) bulletinFrame(c echo.Context, campaign *model.Campaign, day string, options map[string]string) (views.Frame, error) {
	look, err := web.EmbedLook(options)
	if err != nil {
		return views.Frame{}, err
	}
	period, err := bulletin.Parse(campaign, day)
	if err != nil {
		return views.Frame{}, err
	}
	frame := views.BulletinFrame(look.Locale(web.CookielessLocale(c)), campaign, h.Origin(c), period.Span)
	frame.Path = look.Styled(paths.Embed(campaign.Slug).Bulletin(day))
	return frame, nil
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
