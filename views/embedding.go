package views

import (
	"fmt"
	"html"
	"net/url"
	"strconv"

	"daka/services/campaigns"
	"daka/services/rankings"
	"daka/services/store"
)

// The bounds and usual sizes of an embed.
const (
	MaxEmbedRows    = campaigns.MaxBoardRows
	UsualEmbedRows  = 10
	usualEmbedWidth = 640
)

// Embedding is one embed of a campaign's board. All of its values have been validated.
type Embedding struct {
	Kind     rankings.Kind
	Period   string // a name or an alias
	District string // empty for all
	Rows     int    // 0 for all that the campaign publishes
	Dark     bool
	Accent   string // empty for the campaign's
	Language string // empty for the reader's
	Tabs     bool
}

// Path returns the embed's address, which names only the options that aren't defaults.
func (e Embedding) Path(campaign *store.Campaign) string {
	query := url.Values{}
	for name, value := range map[string]string{"district": e.District, "accent": e.Accent, "lang": e.Language} {
		if value != "" {
			query.Set(name, value)
		}
	}
	if e.Rows > 0 {
		query.Set("rows", strconv.Itoa(e.Rows))
	}
	if e.Dark {
		query.Set("theme", "dark")
	}
	if e.Tabs {
		query.Set("tabs", "1")
	}
	address := url.URL{Path: "/embed/" + campaign.Slug + "/" + string(e.Kind) + "/" + e.Period, RawQuery: query.Encode()}
	return address.String()
}

// Height estimates the pixels that the embed needs on a phone, for a frame that no script fits.
func (e Embedding) Height(campaign *store.Campaign) int {
	const surroundings, tabs, studentRow, schoolRow = 240, 100, 57, 45
	rows, rowHeight, height := campaign.SchoolRows, schoolRow, surroundings
	if e.Kind == rankings.Students {
		rows, rowHeight = campaign.StudentRows, studentRow
	}
	if e.Rows > 0 {
		rows = min(rows, e.Rows)
	}
	if e.Tabs {
		height += tabs
	}
	return height + rows*rowHeight
}

// Frame is the markup that shows an embed on another site.
type Frame struct {
	Origin, Path, Title string
	Width, Height       int
}

// Frame returns the embed's frame at its usual size.
func (e Embedding) Frame(l *Locale, campaign *store.Campaign, origin string) Frame {
	if chosen, ok := Choose(e.Language); ok {
		l = chosen
	}
	title := campaign.Title + " · " + l.T("board."+string(e.Kind))
	return Frame{origin, e.Path(campaign), title, usualEmbedWidth, e.Height(campaign)}
}

func (f Frame) iframe(marker string) string {
	return fmt.Sprintf(`<iframe%s src="%s" title="%s" width="%d" height="%d" style="border:0;max-width:100%%"></iframe>`,
		marker, html.EscapeString(f.Origin+f.Path), html.EscapeString(f.Title), f.Width, f.Height)
}

// Plain returns an iframe of a fixed height.
func (f Frame) Plain() string { return f.iframe("") }

// Fitted returns an iframe and the script that fits its height. The script's address has no version,
// since it stays in articles for good.
func (f Frame) Fitted() string {
	return f.iframe(" data-daka") + "\n" + `<script async src="` + html.EscapeString(f.Origin) + `/static/embed.js"></script>`
}
