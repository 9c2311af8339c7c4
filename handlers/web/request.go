// Package web is the HTTP plumbing that all handlers share.
package web

import (
	"net/http"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"daka/services"
	"daka/services/problem"
	"daka/services/store"
	"daka/views"
)

const (
	campaignKey    = "campaign"
	siteKey        = "site"
	languageCookie = "lang"
	languageMaxAge = 365 * 24 * 60 * 60
)

// Site is what handlers are made from.
type Site struct {
	*services.App
	Sessions *Sessions
	Cache    *Cache
	// BaseURL is the public address, without a final slash. It may be empty.
	BaseURL string
}

// Origin returns the site's public address, or else the one that this request came to.
func (s *Site) Origin(c echo.Context) string {
	if s.BaseURL != "" {
		return s.BaseURL
	}
	if c.Scheme() == "https" { // Echo repeats whatever X-Forwarded-Proto says
		return "https://" + c.Request().Host
	}
	return "http://" + c.Request().Host
}

// Attach is middleware that lets any page of the request, even an error's, show the site's settings.
func (s *Site) Attach(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		c.Set(siteKey, s)
		return next(c)
	}
}

// WithCampaign is middleware that finds the campaign of the route's :slug.
func (s *Site) WithCampaign(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		campaign, err := s.Catalog.BySlug(c.Request().Context(), c.Param("slug"))
		if err != nil {
			return err
		}
		SetCampaign(c, campaign)
		return next(c)
	}
}

// SetCampaign makes the request one about a campaign.
func SetCampaign(c echo.Context, campaign *store.Campaign) { c.Set(campaignKey, campaign) }

// Campaign returns the request's campaign, or nil.
func Campaign(c echo.Context) *store.Campaign {
	campaign, _ := c.Get(campaignKey).(*store.Campaign)
	return campaign
}

// Locale returns the language that ?lang names, or else a cookie, or else the browser.
func Locale(c echo.Context) *views.Locale {
	if cookie, err := c.Cookie(languageCookie); err == nil && c.QueryParam("lang") == "" {
		if locale, ok := views.Choose(cookie.Value); ok {
			return locale
		}
	}
	return CookielessLocale(c)
}

// CookielessLocale is Locale for a reply that must not depend on cookies.
func CookielessLocale(c echo.Context) *views.Locale {
	if locale, ok := views.Choose(c.QueryParam("lang")); ok {
		return locale
	}
	locale, _ := views.Choose(c.Request().Header.Get("Accept-Language"))
	return locale
}

// RememberLanguage is middleware that keeps the choice of ?lang in a cookie.
func RememberLanguage(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		if locale, ok := views.Choose(c.QueryParam("lang")); ok {
			c.SetCookie(&http.Cookie{
				Name: languageCookie, Value: locale.Tag, Path: "/", MaxAge: languageMaxAge,
				HttpOnly: true, SameSite: http.SameSiteLaxMode,
			})
		}
		return next(c)
	}
}

// Page describes the request to a template.
func Page(c echo.Context) views.Page {
	// One leading slash keeps a link to this page from leading to another host.
	address := "/" + strings.TrimLeft(c.Request().URL.RequestURI(), `/\`)
	page := views.Page{Locale: Locale(c), Address: address, Campaign: Campaign(c)}
	if site, ok := c.Get(siteKey).(*Site); ok {
		page.Site = *site.Catalog.Site()
	}
	return page
}

// PageAt is Page for a reply that shows the page at another address, or that is shared among readers.
func PageAt(c echo.Context, address string) views.Page {
	page := Page(c)
	page.Address = address
	return page
}

// ID reads a route's numeric parameter.
func ID(c echo.Context, name string) (int64, error) {
	id, err := strconv.ParseInt(c.Param(name), 10, 64)
	if err != nil || id <= 0 {
		return 0, problem.New(problem.NotFound, "no_page")
	}
	return id, nil
}

// Redirect sends the browser on with a GET.
func Redirect(c echo.Context, address string) error { return c.Redirect(http.StatusSeeOther, address) }
