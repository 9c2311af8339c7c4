package views

import (
	"fmt"
	"html"
	"net/url"
	"strconv"

	"daka/services/boards/rankings"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/paths"
)

// The bounds and usual sizes of an embed.
const (
	MaxEmbedRows    = campaigns.MaxBoardRows
	UsualEmbedRows  = 10
	usualEmbedWidth = 640
)

// Embedding is one embed of a campaign's board. All of its values have been validated. With Tabs, it may hold filters
// that only its other tabs take.
type Embedding struct {
	Kind     rankings.Kind
	Period   string // a name or an alias
	District string // empty for all
	Rows     int    // 0 for all that the campaign publishes
	Dark     bool
	Accent   string // empty for the campaign's
	Language string // empty for the reader's
	Tabs     bool
	Division string // empty for all
	School   int64  // 0 for all
}

// Of returns a copy of the embed with a query's kind of board and filters.
func (e Embedding) Of(query rankings.Query) Embedding {
	query = query.Fitted()
	e.Kind, e.District, e.Division, e.School = query.Kind, query.District, query.Division, query.School
	return e
}

// Query returns the embed's kind and filters.
func (e Embedding) Query() rankings.Query {
	return rankings.Query{Kind: e.Kind, District: e.District, Division: e.Division, School: e.School}
}

// Filters returns the parameters that narrow a board's address.
func Filters(query rankings.Query) url.Values { return allFilters(query.Fitted()) }

func allFilters(query rankings.Query) url.Values {
	values := url.Values{}
	setGiven(values, map[string]string{"district": query.District, "division": query.Division})
	if query.School != 0 {
		values.Set("school", ID(query.School))
	}
	return values
}

func setGiven(values url.Values, given map[string]string) {
	for name, value := range given {
		if value != "" {
			values.Set(name, value)
		}
	}
}

// Path returns the embed's address, which names only the options that aren't defaults.
func (e Embedding) Path(campaign *model.Campaign) string {
	query := e.withStyle(allFilters(e.Query()))
	if e.Rows > 0 {
		query.Set("rows", strconv.Itoa(e.Rows))
	}
	if e.Tabs {
		query.Set("tabs", "1")
	}
	return paths.WithValues(paths.Embed(campaign.Slug).Board(string(e.Kind), e.Period), query)
}

// Styled adds the embed's theme, accent and language to the address of the goal's or a bulletin's embed.
func (e Embedding) Styled(path string) string {
	return paths.WithValues(path, e.withStyle(url.Values{}))
}

func (e Embedding) withStyle(query url.Values) url.Values {
	setGiven(query, map[string]string{"accent": e.Accent, "lang": e.Language})
	if e.Dark {
		query.Set("theme", "dark")
	}
	return query
}

// Locale returns the embed's language, or else the reader's.
func (e Embedding) Locale(readers *Locale) *Locale {
	if chosen, ok := Choose(e.Language); ok {
		return chosen
	}
	return readers
}

// Height estimates the pixels that the embed needs on a phone, for a frame that no script fits.
func (e Embedding) Height(campaign *model.Campaign) int {
	const surroundings, tabs, oneLine, twoLines = 240, 140, 45, 57
	rows, rowHeight, height := e.Kind.Rows(campaign), oneLine, surroundings
	if unit := e.Kind.Unit(); unit == rankings.Student || unit == rankings.Class {
		rowHeight = twoLines
	}
	if e.Rows > 0 {
		rows = min(rows, e.Rows)
	}
	if e.Tabs {
		height += tabs
	}
	return height + rows*rowHeight + backersHeight(campaign)
}

func backersHeight(campaign *model.Campaign) int {
	const twoRoles, furtherRole = 50, 36
	roles := len(campaign.Branding.Roles())
	return twoRoles*min(1, roles) + furtherRole*max(0, roles-2)
}

// GoalFrame returns the frame of the city's goal.
func GoalFrame(l *Locale, campaign *model.Campaign, origin string) Frame {
	const height = 370
	title := campaign.Title + " · " + l.T("goals.city")
	path := paths.Embed(campaign.Slug).Goal()
	return Frame{Origin: origin, Path: path, Title: title, Width: usualEmbedWidth, Height: height + backersHeight(campaign)}
}

// BulletinFrame returns the frame of the latest day's or week's bulletin.
func BulletinFrame(l *Locale, campaign *model.Campaign, origin string, span scoring.Span) Frame {
	const height = 900
	title := campaign.Title + " · " + l.T("nav.bulletin")
	path := paths.Embed(campaign.Slug).Bulletin(string(span))
	return Frame{Origin: origin, Path: path, Title: title, Width: usualEmbedWidth, Height: height + backersHeight(campaign)}
}

// Frame is the markup that shows an embed on another site.
type Frame struct {
	Origin, Path, Title string
	Width, Height       int
}

// Frame returns the embed's frame at its usual size.
func (e Embedding) Frame(l *Locale, campaign *model.Campaign, origin string) Frame {
	title := campaign.Title + " · " + e.Locale(l).T("board."+string(e.Kind))
	return Frame{Origin: origin, Path: e.Path(campaign), Title: title, Width: usualEmbedWidth, Height: e.Height(campaign)}
}

func (f Frame) iframe(marker string) string {
	return fmt.Sprintf(`<iframe%s src="%s" title="%s" width="%d" height="%d" style="border:0;max-width:100%%"></iframe>`,
		marker, html.EscapeString(f.Origin+f.Path), html.EscapeString(f.Title), f.Width, f.Height)
}

// Plain returns an iframe of a fixed height.
func (f Frame) Plain() string { return f.iframe("") }

// Fitted returns an iframe and the script that fits its height. The script's address has no version, since it stays in articles
// for good.
func (f Frame) Fitted() string {
	return f.iframe(" data-daka") + "\n" + `<script async src="` + html.EscapeString(f.Origin+paths.Static("embed.js")) + `"></script>`
}
