package handlers_test

import (
	"encoding/json"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"daka/services/core/campaigns"
)

const embedBuilderPath = "/admin/campaigns/read/embed"

func TestAnEmbedFollowsItsOptions(t *testing.T) {
	t.Parallel()
	f := newFixture(t, campaigns.Form{"missed_day": "keep"})
	f.History(f.campaign, "一小,S7001,2026-12-10 07:41:00,30\n一小,S7002,2026-12-02 07:41:00,10\n二小,S7003,2026-12-10 07:41:00,30\n")
	f.Settle()
	reader := f.Visitor()
	reader.Get(embedPath+"?rows=2").Is(http.StatusOK).Hides("share", "<nav")
	embed := reader.Get(embedPath + "?rows=1&theme=dark&accent=1D4ED8&tabs=1&lang=en&utm_source=paper").Hides("utm_source")
	wantRows(t, embed.Shows("html.dark .footnote", "1 more shares rank 1"), reader.Get(embedPath).Texts("tbody tr")[0])
	wantHeader(t, embed, "Set-Cookie", "")
	wantHeader(t, embed, "Cache-Control", "public, max-age=2, stale-while-revalidate=10, stale-if-error=300")
	reader.Get(embed.Find(`link[href*="/accent/"]`).AttrOr("href", "")).Shows("body", ":root.dark{--accent:153,175,237}")
	schools := reader.Get(embed.Find(`.tabs a[href*="/schools/"]`).AttrOr("href", ""))
	wantRows(t, schools.Shows("html.dark [aria-current]", "Schools"), "1 一小 40")

	for query, cause := range map[string]string{
		"rows=0": "rows", "rows=ten": "rows", "rows=1001": "rows", "theme=blue": "theme",
		"accent=ffff00": "accent", "accent=red": "accent", "lang=fr": "language", "tabs=maybe": "tabs",
	} {
		reader.Get(embedPath+"?"+query).Is(http.StatusBadRequest).Shows("main", cause)
	}
	reader.Get(embedPath+"?district=nowhere").Is(http.StatusNotFound).Shows("main", "district")
	if script := reader.Get("/static/embed.js").Is(http.StatusOK).Body; len(script) >= 2000 {
		t.Errorf("the script for articles has %d bytes", len(script))
	}
}

func TestAnEmbedsButtonSuitsTheCampaignsPhase(t *testing.T) {
	t.Parallel()
	for address, settings := range map[string]campaigns.Form{
		"/c/read/rules": {"start": "2026-12-20"}, mePath: nil, boardPath: {"end": "2026-12-05"},
	} {
		button := newFixture(t, settings).Visitor().Get(embedPath).Find(`a.button[target="_blank"]`)
		if got := button.AttrOr("href", ""); got != address {
			t.Errorf("with %v, the button leads to %q, want %q", settings, got, address)
		}
	}
}

func TestTheBuilderMakesSnippetsAndLimitsFraming(t *testing.T) {
	t.Parallel()
	f := newFixture(t, nil)
	admin := f.Administrator()
	address := f.URL + "/embed/read/schools/week?lang=zh-CN&amp;rows=3&amp;theme=dark"
	builder := admin.Get(embedBuilderPath+"?board=schools&period=week&rows=3&theme=dark&language=zh-CN").
		Shows("#embed_plain", address).Shows("#embed_fitted", address, "/static/embed.js")
	admin.Get(embedBuilderPath+"?rows=0").Is(http.StatusBadRequest).Shows("#embed_rows-error", "rows").Hides("<iframe")
	f.Staff("head@example.com", f.zhang.SchoolID).Get(embedBuilderPath + "?rows=0").Is(http.StatusForbidden)

	for _, bad := range []string{"a.example", "https://a.example/news", "https://a.example;", "*", "'self'", "http://a.example:70000"} {
		builder.Submit("#origins", "origins", bad).Is(http.StatusBadRequest).Shows("#embed_origins-error", bad)
	}
	tag := f.Visitor().Get(embedPath).Header.Get("Etag")
	wantAncestors := func(want string) {
		t.Helper()
		for _, reader := range []string{"", tag} {
			policy := f.Visitor().With("If-None-Match", reader).Get(embedPath).Header.Get("Content-Security-Policy")
			if !strings.HasSuffix(policy, "frame-ancestors "+want) {
				t.Errorf("the policy is %q, want the ancestors %q", policy, want)
			}
		}
	}
	builder.Submit("#origins", "origins", "HTTPS://A.example/\r\nhttps://*.b.example:8443, https://a.example").Shows("#embed_plain", address)
	f.Change(f.campaign, campaigns.Form{"student_rows": "7"})
	wantAncestors("'self' https://a.example https://*.b.example:8443")
	admin.Get("/admin/audit").Shows("main", "Changed who may embed", "https://a.example")
	admin.Get(builder.Address).Submit("#origins", "origins", "").Is(http.StatusOK)
	wantAncestors("*")
}

func TestOEmbedDescribesOnlyThisSitesBoards(t *testing.T) {
	t.Parallel()
	f := newFixture(t, nil)
	reader := f.Visitor()
	for _, path := range []string{boardPath, embedPath + "?theme=dark"} {
		link := reader.Get(path).Find(`link[type="application/json+oembed"]`).AttrOr("href", "/none")
		var reply struct {
			Type, HTML    string
			Width, Height int
		}
		f.Must(json.Unmarshal([]byte(reader.Get(link+"&maxwidth=320&maxheight=400").Is(http.StatusOK).Body), &reply))
		if reply.Type != "rich" || reply.Width != 320 || reply.Height != 400 || !strings.Contains(reply.HTML, f.URL+embedPath) {
			t.Errorf("%s is described as %+v", path, reply)
		}
	}
	board := url.QueryEscape(f.URL + boardPath)
	for query, status := range map[string]int{
		board: 200, board + "&format=xml": 501, board + "&maxwidth=wide": 400, "": 400, board + "x": 404, "%25zz": 404,
		f.URL + mePath: 404, "https://other.example" + boardPath: 404, "/embed/%2500/students/day": 404,
	} {
		reader.Get("/oembed?url=" + query).Is(status)
	}
}

func TestEveryLinkOfAnEmbedKeepsItsLanguage(t *testing.T) {
	t.Parallel()
	f := newFixture(t, nil)
	f.checkedIn(f.zhang)
	f.Settle()
	links := f.Visitor().Get("/embed/read/schools/overall?lang=zh-CN&tabs=1").Find("a")
	if kept := links.Filter(`[href*="lang=zh-CN"]`).Length(); kept < 9 || kept != links.Length() {
		t.Errorf("%d of %d links keep the language", kept, links.Length())
	}
}
