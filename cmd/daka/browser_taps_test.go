package main

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"daka/handlers/webtest"
	"daka/services/testkit/testenv"
)

// slowLink puts a server behind a proxy that holds each form's reply until its sender gives up on it, or else
// lets it through. So the first of two taps is always carried out, and never answered.
func slowLink(t *testing.T, s *server) (address string, holdNext func() (held <-chan struct{})) {
	target, err := url.Parse(s.url)
	testenv.Must(t, err)
	holds := make(chan chan struct{}, 1)
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.ErrorHandler = func(http.ResponseWriter, *http.Request, error) {}
	proxy.ModifyResponse = func(reply *http.Response) error {
		if reply.Request.Method == http.MethodPost && len(holds) > 0 {
			close(<-holds)
			<-reply.Request.Context().Done()
		}
		return reply.Request.Context().Err()
	}
	front := httptest.NewServer(proxy)
	t.Cleanup(func() {
		front.CloseClientConnections()
		front.Close()
	})
	return front.URL, func() <-chan struct{} {
		held := make(chan struct{})
		holds <- held
		return held
	}
}

// centre scrolls to an element, and returns where a thumb would tap it.
func (b *browser) centre(selector string) [2]float64 {
	b.t.Helper()
	return evaluate[[2]float64](b, fmt.Sprintf(`{
		const element = document.querySelector(%q);
		element.scrollIntoView({block: "nearest"});
		const box = element.getBoundingClientRect();
		[box.x + box.width / 2, box.y + box.height / 2] }`, selector))
}

func (b *browser) tap(at [2]float64) {
	b.t.Helper()
	b.do("tapping", chromedp.MouseClickXY(at[0], at[1]))
}

func TestBrowserTapsTwiceOnASlowLink(t *testing.T) {
	t.Parallel()
	s := startServer(t, []string{"--data", t.TempDir()})
	s.daka("campaign", "create", "--slug", "read", "--title", "每日阅读", "--start", "2026-12-06", "--end", "2026-12-20")
	s.daka("import", "roster", "testdata/example/roster.csv")
	site, holdNext := slowLink(t, s)
	b, desk := newBrowser(t), site+"/admin/campaigns/read"
	tapTwice := func(selector string) {
		t.Helper()
		at, held := b.centre(selector), holdNext()
		b.tap(at)
		<-held
		b.patiently("tapping again", func(ctx context.Context) error {
			_, err := chromedp.RunResponse(ctx, chromedp.MouseClickXY(at[0], at[1]))
			return err
		})
	}

	b.open(strings.Replace(s.setupLink(), s.url, site, 1))
	b.fill("#email", "editor@example.com", "#new_password", "plum kettle on the roof")
	tapTwice("main button")
	b.says(".notice", "done.password_saved")

	b.open(desk + "/roster")
	b.fill("#roster_pasted", "school,class,name\n东湖小学,三年级2班,周宁")
	b.follow("#preview")
	tapTwice("#apply")
	b.says(".notice", "roster.imported", "New", 1)

	b.open(desk + "/settings/divisions")
	b.click(`[name="joining"]:not(:checked)`)
	b.follow("main button")
	tapTwice(confirmSettings)
	b.says(".notice", "done.saved")

	b.open(desk + "/schools/1")
	b.open(b.text("#join-link"))
	b.do("resizing", chromedp.EmulateViewport(360, 700))
	b.fill("#child_name", "林小满", "#child_class", "三年级2班")
	tapTwice("main button")
	b.says("main", "enrol.welcome", "Name", "林小满")
	b.click("main summary")
	b.follow("main a.button")
	b.consent()

	// Here the second tap comes after the answer.
	b.follow(`a[href*="/me/data"]`)
	b.click("#public-name summary")
	at := b.centre("#public-name button")
	b.follow("#public-name button")
	b.tap(at)
	b.do("reloading", chromedp.Reload())
	b.says("#public-name", "guardian.shown_as", "Shown", webtest.Unnamed)

	b.follow(`a[href*="/me/delete"]`)
	b.click("#erase_child")
	tapTwice("main button")
	b.says("h1", "guardian.deleted")
}

func TestBrowserShowsWhatAnOldTabWouldUndo(t *testing.T) {
	t.Parallel()
	s := startServer(t, []string{"--data", t.TempDir()})
	s.daka("campaign", "create", "--slug", "read", "--title", "每日阅读", "--start", "2026-12-16", "--end", "2026-12-20")
	b := newBrowser(t)
	b.setUpAdministrator(s)
	for i, language := range []string{"zh-CN", "en"} {
		b.open(s.url + "/admin/campaigns/read/settings?lang=" + language)
		colleaguesEnd := fmt.Sprint("2026-12-2", i+1)
		evaluate[bool](b, fmt.Sprintf(`{
			const fields = new FormData(document.querySelector("main form"));
			fields.set("end", %q);
			fetch("", {method: "POST", body: fields}).then(reply => reply.ok) }`, colleaguesEnd))
		b.fill("#title", "新标题 "+language)
		b.follow("main button")
		b.sees("#end-newer", colleaguesEnd)
		b.inspect("settings-stale")
		b.follow("main button")
		b.sees(".campaign-name", "新标题 "+language)
		if end := evaluate[string](b, "end.value"); end != colleaguesEnd {
			t.Errorf("the campaign ends on %s", end)
		}
	}
}
