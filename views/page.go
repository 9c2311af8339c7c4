package views

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"time"

	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/platform/paths"
)

// Page is what every template knows about its request.
type Page struct {
	*Locale
	// Address is the page's own path and query, or those of the form that a POST came from.
	Address  string
	Campaign *model.Campaign // nil outside a campaign
	OEmbed   string          // where oEmbed describes the page, if it can be embedded
	Site     model.SiteSettings
	BaseURL  string // empty unless the operator gave one
	// CopiesExpire is when the scheduled backups would last hold what is deleted now. It is zero if there are none.
	CopiesExpire time.Time

	MailLacksAddress bool // there is a mail server, but no BaseURL for the links
	Administrator    bool // the reader administers the site, and may be told how its server is run

	Done, Warning string // flash messages, shown once at the top
	AfterForm     bool   // the page answers a POST
	LinkQuery     string // a query that its links must keep: a shared phone's child, or an embed's language
	Compact       bool   // the masthead shrinks, to leave a phone's first screen to the content
	InWeChat      bool   // the reader can sign in by WeChat; a cached page mustn't depend on it
	Displaced     Displaced
	Rehearsal     *Rehearsal // nil, unless the child is invented
	Parts         *Parts     // nil turns the fragment cache off
}

// Displaced is the child whom the page's form would sign out because the device is full. It is zero if there is room.
type Displaced struct {
	ID    int64
	Name  string
	Limit int
}

// SiteName returns the name that staff gave the site, or else Daka's own.
func (p Page) SiteName() string { return cmp.Or(p.Site.Name, p.T("site.name")) }

// Title returns a document's title: its own, the campaign's, and the name that staff gave the site.
func (p Page) Title(own string) string {
	parts := []string{own}
	if p.Campaign != nil {
		parts = append(parts, p.Campaign.Title)
	}
	if p.Site.Name != "" {
		parts = append(parts, p.Site.Name)
	}
	return strings.Join(slices.Compact(parts), " · ")
}

// Link returns an address with the page's LinkQuery.
func (p Page) Link(address string) string { return paths.WithRawQuery(address, p.LinkQuery) }

// Paths builds the addresses of the campaign's public pages.
func (p Page) Paths() paths.CampaignPages {
	if p.Rehearsal != nil {
		return paths.Campaign(p.Campaign.Slug).Rehearsing(p.rehearsedToday(p.Rehearsal.Day))
	}
	return paths.Campaign(p.Campaign.Slug)
}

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
