// Package web is the HTTP plumbing that all handlers share: cookies, forms, rendering, caching and error pages. Start at Site.
package web

import (
	"cmp"
	"net/http"
	"strconv"
	"time"

	"github.com/labstack/echo/v4"

	"daka/services/domain/model"
	"daka/services/platform/problem"
	"daka/views"
)

const (
	campaignKey    = "campaign"
	siteKey        = "site"
	languageCookie = "lang"
	languageMaxAge = 365 * 24 * 60 * 60
)

// Site holds the services, cookies and caches that all handlers share.
type Site struct {
	Services
	Sessions *Sessions
	Cache    *Cache
	Parts    *views.Parts
	// BaseURL is the public address, without a final slash. It may be empty.
	BaseURL string
}

// Attach is middleware that stores the Site in the request, so that even an error page can show the site's settings.
func (s *Site) Attach(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		c.Set(siteKey, s)
		return next(c)
	}
}

// siteOf returns nil for a request that was refused before Attach.
func siteOf(c echo.Context) *Site {
	site, _ := c.Get(siteKey).(*Site)
	return site
}

// SetCampaign sets the campaign that Campaign and Page return for this request.
func SetCampaign(c echo.Context, campaign *model.Campaign) { c.Set(campaignKey, campaign) }

// Campaign returns the request's campaign, or nil.
func Campaign(c echo.Context) *model.Campaign {
	campaign, _ := c.Get(campaignKey).(*model.Campaign)
	return campaign
}

// Locale returns the request's language: from ?lang, or else the language cookie, or else Accept-Language.
func Locale(c echo.Context) *views.Locale {
	locale, _ := AskedLocale(c)
	return locale
}

// AskedLocale is Locale, and reports whether the request named a language at all.
func AskedLocale(c echo.Context) (*views.Locale, bool) {
	if cookie, err := c.Cookie(languageCookie); err == nil && c.QueryParam("lang") == "" {
		if locale, ok := views.Choose(cookie.Value); ok {
			return locale, true
		}
	}
	return cookielessLocale(c)
}

// CookielessLocale is Locale for a reply that must not depend on cookies.
func CookielessLocale(c echo.Context) *views.Locale {
	locale, _ := cookielessLocale(c)
	return locale
}

func cookielessLocale(c echo.Context) (*views.Locale, bool) {
	if locale, ok := views.Choose(c.QueryParam("lang")); ok {
		return locale, true
	}
	return views.Choose(c.Request().Header.Get("Accept-Language"))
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

// Page returns what templates need to know about the request.
func Page(c echo.Context) views.Page {
	page := views.Page{Locale: Locale(c), Address: pageAddress(c), Campaign: Campaign(c)}
	page.AfterForm = c.Request().Method == http.MethodPost
	page.LinkQuery, _ = c.Get(childQueryKey).(string)
	if site := siteOf(c); site != nil {
		page.Site, page.BaseURL, page.Parts = *site.Catalog.Site(), site.BaseURL, site.Parts
		if keptFor := page.Site.BackupsKeptFor; keptFor > 0 {
			page.CopiesExpire = site.Now().Add(time.Duration(keptFor) * time.Millisecond)
		}
		page.InWeChat = site.InWeChat(c)
		page.MailLacksAddress = site.Mailer.LacksAddress()
	}
	if flash := FlashOf(c); flash.Key != "" {
		page.Done = page.Optional("done."+flash.Key, "Count", flash.Count, "Name", flash.Name)
		page.Warning = page.Optional("warning."+cmp.Or(flash.Warning, flash.Key), "Count", flash.Count, "Name", flash.Name)
	}
	return page
}

// PageAt is Page for a reply that shows the page at another address.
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

// Redirect answers with 303 See Other.
func Redirect(c echo.Context, address string) error { return c.Redirect(http.StatusSeeOther, address) }
