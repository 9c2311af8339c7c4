package main

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"daka/services/testkit/testenv"
)

func TestBrowserEmptiesAnOpenPageAfterASignOut(t *testing.T) {
	t.Parallel()
	s := startServer(t, []string{"--data", t.TempDir()})
	s.daka("campaign", "create", "--slug", "read", "--title", "每日阅读", "--start", "2026-12-06", "--end", "2026-12-20")
	s.daka("import", "roster", example+"roster.csv")
	roster := strings.Split(s.daka("export", "roster"), "\n")
	b := newScriptedBrowser(t)
	for i, row := range roster[1:3] {
		b.open(s.url + "/s/" + strings.Split(row, ",")[4])
		b.follow("main button")
		if i == 1 {
			b.inspectBoth("shared-consent", s.url+"/c/read/consent")
		}
		b.consent()
	}
	b.inspectBoth("shared-phone", s.url+"/c/read/me")
	code := strings.Split(roster[2], ",")[4]
	b.open(s.url + "/c/read/me/code")
	// What a browser does on showing a page again that it kept, behind the Back button or in another tab.
	const showAgain = `dispatchEvent(new PageTransitionEvent("pageshow", {persisted: true})), document.body.innerText`
	if text := evaluate[string](b, showAgain); !strings.Contains(text, code) {
		t.Fatalf("without a sign-out, the page shows %q", text)
	}

	const signOutElsewhere = `fetch("/signout", {method: "POST"}).then(() => (` + showAgain + `))`
	if text := evaluate[string](b, signOutElsewhere); text != "" {
		t.Errorf("after a sign-out, the page still shows %q", text)
	}
	testenv.Eventually(t, "the front page is shown", func() bool {
		path, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("location.pathname"))
		return err == nil && path == "/"
	})
}
