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
	reader.Get(webtest.EmbedPath + "?rows=2").Is(http.StatusOK).Hides("<nav").Omits("more_tied.student").Omits("tie_lead.first").
		Omits("tie_lead.later")
	embed := reader.Get(webtest.EmbedPath + "?rows=1&theme=dark&accent=1D4ED8&tabs=1&lang=en&utm_source=paper").Hides("utm_source")
	embed.Says("html.dark .footnote", "more_tied.student", "Count", 1, "Rank", 1).HasRows(reader.Get(webtest.EmbedPath).Texts("tbody tr")[0])
	embed.HasHeader("Set-Cookie", "")
	embed.HasHeader("Cache-Control", "public, max-age=2, stale-while-revalidate=10, stale-if-error=300")
	reader.Get(embed.Find(`link[href*="/accent/"]`).AttrOr("href", "")).Shows("body", ":root.dark{--accent:153,175,237}")
	schools := reader.Get(embed.Find(`.tabs a[href*="/schools/"]`).AttrOr("href", ""))
	schools.Says("html.dark [aria-current]", "kind.schools").HasRows("1 一小 40")

	for query, cause := range map[string]string{
		"rows=0": webtest.Text("error.embed_rows", "Max", 1000), "rows=ten": webtest.Text("error.embed_rows", "Max", 1000),
		"rows=1001": webtest.Text("error.embed_rows", "Max", 1000), "theme=blue": webtest.Text("error.embed_theme"),
		"accent=ffff00": webtest.Text("error.embed_accent"), "accent=red": webtest.Text("error.embed_accent"),
		"lang=fr": webtest.Text("error.embed_lang"), "tabs=maybe": webtest.Text("error.embed_tabs"),
	} {
		f.Case(query, func(_ *testing.T) {
			reader.Get(webtest.EmbedPath+"?"+query).Is(http.StatusBadRequest).Shows("main", cause)
		})
	}
	reader.Get(webtest.EmbedPath+"?district=nowhere").Is(http.StatusNotFound).Says("main", "error.no_district")
	if script := reader.Get("/static/embed.js").Is(http.StatusOK).Body; len(script) >= 2000 {
		t.Errorf("the script for articles has %d bytes", len(script))
	}
}

func TestAnEmbedsButtonSuitsTheCampaignsPhase(t *testing.T) {
	t.Parallel()
	for address, settings := range map[string]campaigns.Form{
		"/c/read/rules": {"start": "2026-12-20"}, webtest.MePath: nil, webtest.BoardPath: {"end": "2026-12-05"},
	} {
		t.Run(address, func(t *testing.T) {
			t.Parallel()
			button := webtest.NewFixture(t, settings).Visitor().Get(webtest.EmbedPath).Find(`a.button[target="_blank"]`)
			if got := button.AttrOr("href", ""); got != address {
				t.Errorf("with %v, the button leads to %q, want %q", settings, got, address)
			}
		})
	}
}

func TestOEmbedDescribesOnlyThisSitesBoards(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	reader := f.Visitor()
	for _, path := range []string{webtest.BoardPath, webtest.EmbedPath + "?theme=dark"} {
		f.Case(path, func(t *testing.T) {
			link := reader.Get(path).Find(`link[type="application/json+oembed"]`).AttrOr("href", "/none")
			var reply struct {
				Type, HTML    string
				Width, Height int
			}
			f.Must(json.Unmarshal([]byte(reader.Get(link+"&maxwidth=320&maxheight=400").Is(http.StatusOK).Body), &reply))
			if reply.Type != "rich" || reply.Width != 320 || reply.Height != 400 || !strings.Contains(reply.HTML, f.URL+webtest.EmbedPath) {
				t.Errorf("%s is described as %+v", path, reply)
			}
		})
	}
	board := url.QueryEscape(f.URL + webtest.BoardPath)
	for query, status := range map[string]int{
		board: 200, board + "&format=xml": 501, board + "&maxwidth=wide": 400, "": 400, board + "x": 404, "%25zz": 404,
		f.URL + webtest.MePath: 404, "https://other.example" + webtest.BoardPath: 404, "/embed/%2500/students/day": 404,
	} {
		reader.Get("/oembed?url=" + query).Is(status)
	}
}

func TestOEmbedDescribesTheBulletinAndTheGoal(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	f.Settle()
	reader := f.Visitor()
	wantFrame := func(link, embed string) {
		var reply struct{ HTML string }
		f.Must(json.Unmarshal([]byte(reader.Get(link).Is(http.StatusOK).Body), &reply))
		if !strings.Contains(reply.HTML, `src="`+f.URL+embed+`"`) {
			t.Errorf("%s gives %s, want a frame of %s", link, reply.HTML, embed)
		}
	}
	for page, embed := range map[string]string{
		"/embed/read/goal?theme=dark": "/embed/read/goal?theme=dark", "/c/read/bulletin/2026-12-02": "/embed/read/bulletin/2026-12-02",
		"/embed/read/bulletin/2026-12-20?lang=en": "/embed/read/bulletin/2026-12-20?lang=en",
	} {
		wantFrame(reader.Get(page).Find(`link[type="application/json+oembed"]`).AttrOr("href", "/none"), embed)
	}
	wantFrame("/oembed?url=/c/read/bulletin", "/embed/read/bulletin/day")
	wantFrame("/oembed?url=/embed/read/bulletin/week", "/embed/read/bulletin/week")
	for _, address := range []string{"/c/read/goal", "/embed/read/bulletin", "/embed/read/bulletin/month", "/c/read/bulletin/2030-01-01"} {
		reader.Get("/oembed?url=" + address).Is(http.StatusNotFound)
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
