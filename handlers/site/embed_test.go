package site_test

import (
	"encoding/json"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"daka/handlers/webtest"
	"daka/services/core/campaigns"
)

func TestAnEmbedFollowsItsOptions(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, campaigns.Form{"missed_day": "keep"})
	f.History(f.Campaign, "一小,S7001,2026-12-10 07:41:00,30\n一小,S7002,2026-12-02 07:41:00,10\n二小,S7003,2026-12-10 07:41:00,30\n")
	f.Settle()
	reader := f.Visitor()
	reader.Get(webtest.EmbedPath+"?rows=2").Is(http.StatusOK).Hides("share", "<nav")
	embed := reader.Get(webtest.EmbedPath + "?rows=1&theme=dark&accent=1D4ED8&tabs=1&lang=en&utm_source=paper").Hides("utm_source")
	embed.Shows("html.dark .footnote", "1 more shares rank 1").HasRows(reader.Get(webtest.EmbedPath).Texts("tbody tr")[0])
	embed.HasHeader("Set-Cookie", "")
	embed.HasHeader("Cache-Control", "public, max-age=2, stale-while-revalidate=10, stale-if-error=300")
	reader.Get(embed.Find(`link[href*="/accent/"]`).AttrOr("href", "")).Shows("body", ":root.dark{--accent:153,175,237}")
	schools := reader.Get(embed.Find(`.tabs a[href*="/schools/"]`).AttrOr("href", ""))
	schools.Shows("html.dark [aria-current]", "Schools").HasRows("1 一小 40")

	for query, cause := range map[string]string{
		"rows=0": "rows", "rows=ten": "rows", "rows=1001": "rows", "theme=blue": "theme",
		"accent=ffff00": "accent", "accent=red": "accent", "lang=fr": "language", "tabs=maybe": "tabs",
	} {
		reader.Get(webtest.EmbedPath+"?"+query).Is(http.StatusBadRequest).Shows("main", cause)
	}
	reader.Get(webtest.EmbedPath+"?district=nowhere").Is(http.StatusNotFound).Shows("main", "district")
	if script := reader.Get("/static/embed.js").Is(http.StatusOK).Body; len(script) >= 2000 {
		t.Errorf("the script for articles has %d bytes", len(script))
	}
}

func TestAnEmbedsButtonSuitsTheCampaignsPhase(t *testing.T) {
	t.Parallel()
	for address, settings := range map[string]campaigns.Form{
		"/c/read/rules": {"start": "2026-12-20"}, webtest.MePath: nil, webtest.BoardPath: {"end": "2026-12-05"},
	} {
		button := webtest.NewFixture(t, settings).Visitor().Get(webtest.EmbedPath).Find(`a.button[target="_blank"]`)
		if got := button.AttrOr("href", ""); got != address {
			t.Errorf("with %v, the button leads to %q, want %q", settings, got, address)
		}
	}
}

func TestOEmbedDescribesOnlyThisSitesBoards(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	reader := f.Visitor()
	for _, path := range []string{webtest.BoardPath, webtest.EmbedPath + "?theme=dark"} {
		link := reader.Get(path).Find(`link[type="application/json+oembed"]`).AttrOr("href", "/none")
		var reply struct {
			Type, HTML    string
			Width, Height int
		}
		f.Must(json.Unmarshal([]byte(reader.Get(link+"&maxwidth=320&maxheight=400").Is(http.StatusOK).Body), &reply))
		if reply.Type != "rich" || reply.Width != 320 || reply.Height != 400 || !strings.Contains(reply.HTML, f.URL+webtest.EmbedPath) {
			t.Errorf("%s is described as %+v", path, reply)
		}
	}
	board := url.QueryEscape(f.URL + webtest.BoardPath)
	for query, status := range map[string]int{
		board: 200, board + "&format=xml": 501, board + "&maxwidth=wide": 400, "": 400, board + "x": 404, "%25zz": 404,
		f.URL + webtest.MePath: 404, "https://other.example" + webtest.BoardPath: 404, "/embed/%2500/students/day": 404,
	} {
		reader.Get("/oembed?url=" + query).Is(status)
	}
}

func TestEveryLinkOfAnEmbedKeepsItsLanguage(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	f.CheckedIn(f.Zhang)
	f.Settle()
	links := f.Visitor().Get("/embed/read/schools/overall?lang=zh-CN&tabs=1").Find("a")
	if kept := links.Filter(`[href*="lang=zh-CN"]`).Length(); kept < 9 || kept != links.Length() {
		t.Errorf("%d of %d links keep the language", kept, links.Length())
	}
}
