package views

import (
	"net/url"
	"strings"

	"daka/services/campaigns"
	"daka/services/store"
)

// Page is what every page knows of its request.
type Page struct {
	*Locale
	// Address is the page's own path and query, or those of the form that a POST came from.
	Address  string
	Campaign *store.Campaign // nil outside a campaign
	OEmbed   string          // where oEmbed describes the page, if it can be embedded
	Site     store.SiteSettings
}

// At returns the path of one of the campaign's public pages.
func (p Page) At(rest string) string { return "/c/" + p.Campaign.Slug + rest }

// Path returns the page's own path.
func (p Page) Path() string {
	path, _, _ := strings.Cut(p.Address, "?")
	return path
}

// With returns the page's address with one query parameter set.
func (p Page) With(name, value string) string {
	path, query, _ := strings.Cut(p.Address, "?")
	values, _ := url.ParseQuery(query)
	values.Set(name, value)
	return path + "?" + values.Encode()
}

// Accent returns the page's accent colour, or "" for the stylesheet's own.
func (p Page) Accent() string {
	if p.Campaign == nil || p.Campaign.Accent == campaigns.DefaultAccent {
		return ""
	}
	return p.Campaign.Accent
}

// Under reports whether the page is at path or below it.
func (p Page) Under(path string) bool { return strings.HasPrefix(p.Path()+"/", path+"/") }
