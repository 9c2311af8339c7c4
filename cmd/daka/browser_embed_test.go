package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"daka/handlers/webtest"
	"daka/services/testkit/testenv"
)

func TestBrowserFitsAndRefreshesEmbedsInAnArticle(t *testing.T) {
	t.Parallel()
	s := startServer(t, []string{"--data", t.TempDir()})
	s.daka("campaign", "create", "--slug", "read", "--title", "每日阅读", "--start", "2026-12-01", "--end", "2026-12-31",
		"--min-named-school", "1")
	s.daka("import", "roster", "testdata/example/roster.csv")
	code := strings.Split(strings.Split(s.daka("export", "roster"), "\n")[1], ",")[4]
	staff, reader := newScriptedBrowser(t), newScriptedBrowser(t)
	builder := s.url + "/admin/campaigns/read/embed"
	snippet := func() string { return evaluate[string](staff, `document.getElementById("embed_fitted").value`) }

	staff.setUpAdministrator(s)
	staff.inspectBoth("embed-builder", builder)
	light := snippet()
	staff.fill("#embed_board", "schools", "#embed_theme", "dark")
	staff.click("#embed_tabs")
	testenv.Eventually(t, "the snippet follows the options", func() bool {
		return strings.Contains(snippet(), "/schools/overall?rows=10&amp;tabs=1&amp;theme=dark")
	})
	// The link is slow, and Copy is pressed at once.
	copied := evaluate[string](staff, `new Promise(copied => {
		const quick = fetch;
		window.fetch = address => new Promise(go => window.answer = go).then(() => quick(address));
		navigator.clipboard.writeText = async text => copied(text);
		embed_rows.value = 6;
		embed_rows.dispatchEvent(new Event("change", {bubbles: true}));
		document.querySelector("[data-copy]").click();
		answer() })`)
	if !strings.Contains(copied, "rows=6") {
		t.Errorf("the builder copied %s", copied)
	}

	reader.open(anotherSite(t, fmt.Sprintf(`<div id="light">%s</div><div id="dark" style="width:300px">%s</div>`, light, snippet())))
	fitted := func(text string) func() bool {
		return func() bool {
			return strings.Contains(reader.frameText("#light iframe"), text) &&
				reader.frameFits("#light iframe") && reader.frameFits("#dark iframe")
		}
	}
	testenv.Eventually(t, "the empty embeds fit", fitted("Nobody is on this board"))

	staff.open(s.url + "/signin")
	staff.fill("#code", code)
	staff.follow("main button")
	staff.consent()
	staff.follow(".stamp-button")
	testenv.Eventually(t, "the schools' embed updates", func() bool { return strings.Contains(reader.frameText("#dark iframe"), "东湖小学") })
	testenv.Eventually(t, "the students' embed updates, and both still fit", fitted("陈*彤"))
	for name, path := range map[string]string{"embed-light": "students/day?tabs=1", "embed-dark": "schools/week?tabs=1&theme=dark"} {
		staff.inspectBoth(name, s.url+"/embed/read/"+path)
	}

	steps := evaluate[int](staff, "history.length")
	staff.follow(`.tabs a[href*="/month"]`)
	if after := evaluate[int](staff, "history.length"); after != steps {
		t.Errorf("a tab took the history from %d steps to %d", steps, after)
	}
	// An hour passes offline, and then the connection returns.
	evaluate[bool](staff, `window.online = fetch; window.fetch = () => Promise.reject(new Error("offline"));
		const later = Date.now() + 3600e3; Date.now = () => later; document.dispatchEvent(new Event("visibilitychange"))`)
	if text := staff.text("main"); strings.Contains(text, "东湖小学") || !strings.Contains(text, webtest.Text("embed.overdue")) {
		t.Errorf("an overdue embed shows %q", text)
	}
	evaluate[bool](staff, `window.fetch = online; document.dispatchEvent(new Event("visibilitychange"))`)
	testenv.Eventually(t, "the board returns", func() bool { return strings.Contains(staff.text("main"), "东湖小学") })

	frame := `<iframe src="` + s.url + `/embed/read/students/month"></iframe>`
	listed, unlisted := anotherSite(t, frame), anotherSite(t, frame)
	staff.open(builder)
	staff.fill("#embed_origins", listed)
	staff.follow("#origins button")
	for site, allowed := range map[string]bool{listed: true, unlisted: false} {
		reader.open(site)
		if text := reader.frameText("iframe"); strings.Contains(text, "陈*彤") != allowed {
			t.Errorf("%s (listed: %v) shows %q", site, allowed, text)
		}
	}
}

func TestBrowserShowsEachStateOfAnEmbed(t *testing.T) {
	t.Parallel()
	s := startServer(t, []string{"--data", t.TempDir()})
	s.daka("campaign", "create", "--slug", "read", "--title", "每日阅读", "--start", "2025-12-30", "--end", "2026-01-02",
		"--min-named-school", "1")
	s.daka("import", "roster", "testdata/example/roster.csv")
	s.daka("import", "checkins", "testdata/example/checkins.csv")
	s.daka("campaign", "create", "--slug", "soon", "--title", "寒假运动", "--start", "2027-01-20", "--end", "2027-02-10")
	s.await("/embed/read/students/overall", "东湖小学")
	b := newBrowser(t)
	for _, state := range []struct{ name, path, text string }{
		{"ended", "read/students/overall", webtest.Text("board_state.ended")},
		{"not-started", "soon/students/overall", "2027"},
		{"unknown", "read/students/2020-01", "2025-12-30"},
	} {
		b.inspectBoth("embed-"+state.name, s.url+"/embed/"+state.path)
		b.sees("body", state.text)
	}
}

// frameFits reports whether an iframe is as tall as the page in it.
func (b *browser) frameFits(selector string) bool {
	b.t.Helper()
	frames, err := chromedp.Run(b.ctx, chromedp.Nodes(chromedp.CSS(selector)))
	testenv.Must(b.t, err)
	page, err := chromedp.Run(b.ctx, chromedp.Dimensions(chromedp.CSS("body"), chromedp.FromNode(frames[0])))
	testenv.Must(b.t, err)
	spare := evaluate[int64](b, fmt.Sprintf(`document.querySelector(%q).clientHeight`, selector)) - page.Height
	return spare >= 0 && spare <= 1
}
