package main

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"

	"daka/handlers/webtest"
	"daka/services/testkit/testenv"
)

// confirmSettings selects the button that accepts a preview of settings.
const confirmSettings = `main .actions button:not([name="step"])`

// browser is one Chromium with its own cookies, set to English.
type browser struct {
	t       *testing.T
	ctx     context.Context
	actions int // fields filled, and clicks
}

// newBrowser loads no script, and the content policy allows no inline one. So every walk shows that it needs none.
func newBrowser(t *testing.T) *browser {
	t.Helper()
	b := newScriptedBrowser(t)
	scripts := []*network.BlockPattern{{URLPattern: "*://*:*/*.js", Block: true}}
	_, err := chromedp.Call(b.ctx, network.SetBlockedURLs, network.SetBlockedURLsParams{URLPatterns: scripts})
	testenv.Must(t, err)
	return b
}

// frugal saves Chromium work that has no bearing on what a page shows or does.
var frugal = []chromedp.ExecAllocatorOption{
	// One renderer serves page after page, and so keeps axe-core compiled.
	chromedp.Flag("disable-features", "Translate,BackForwardCache,RenderDocument,PaintHolding"),
	chromedp.Flag("disable-site-isolation-trials", true),
	// No page lives long enough to repay V8's optimisers.
	chromedp.Flag("js-flags", "--max-lazy --no-maglev --no-opt --no-flush-bytecode --min-semi-space-size=32"),
	// Drawing and the network need no processes of their own.
	chromedp.Flag("in-process-gpu", true), chromedp.Flag("disable-software-rasterizer", true),
	chromedp.Flag("enable-features", "NetworkServiceInProcess2"),
}

func newScriptedBrowser(t *testing.T) *browser {
	t.Helper()
	options := append(slices.Concat(chromedp.DefaultExecAllocatorOptions[:], frugal),
		chromedp.ExecPath(testenv.Need(t, "DAKA_TEST_CHROMIUM")), chromedp.DisableGPU, chromedp.WindowSize(1280, 900),
		chromedp.Flag("accept-lang", "en"), chromedp.Flag("disable-quic", true), chromedp.Flag("hide-scrollbars", true),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("force-prefers-reduced-motion", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"), chromedp.WSURLReadTimeout(4*time.Minute))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox) // Chromium won't start as root otherwise
	}
	ctx, stopTimer := context.WithTimeout(context.WithoutCancel(t.Context()), 10*time.Minute)
	ctx, stopChromium := chromedp.NewExecAllocator(ctx, options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(func() {
		closeTab()
		stopChromium()
		stopTimer()
	})
	testenv.Must(t, chromedp.Do(ctx))
	return &browser{t: t, ctx: ctx}
}

// patiently ends a wait for an element that never comes.
func (b *browser) patiently(what string, act func(context.Context) error) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, time.Minute)
	defer cancel()
	if err := act(ctx); err != nil {
		const describe = `location.href + " " + document.body.innerText.replace(/\s+/g, " ").slice(0, 600)`
		page, _ := chromedp.Run(b.ctx, chromedp.Evaluate[string](describe))
		b.t.Fatalf("%s: %v\n%s", what, err, page)
	}
}

func (b *browser) do(what string, steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	b.patiently(what, func(ctx context.Context) error { return chromedp.Do(ctx, steps...) })
}

func evaluate[T any](b *browser, script string) (result T) {
	b.t.Helper()
	b.patiently("running a script", func(ctx context.Context) (err error) {
		result, err = chromedp.Run(ctx, chromedp.Evaluate[T](script, chromedp.EvalAwaitPromise))
		return err
	})
	return result
}

func (b *browser) open(address string) {
	b.t.Helper()
	b.do("opening "+address, chromedp.Navigate(address))
}

// fill sets fields, given as selector, value, selector, value.
func (b *browser) fill(fields ...string) {
	b.t.Helper()
	for i := 0; i+1 < len(fields); i += 2 {
		b.actions++
		b.do("filling "+fields[i], chromedp.SetValue(chromedp.CSS(fields[i]), fields[i+1]))
	}
}

// skipTapGuard ends the half second in which a new page ignores taps.
const skipTapGuard = `document.getAnimations().filter(a => a.animationName === "tap-guard").forEach(a => a.finish())`

// awaitTappable waits for an element, and lets taps through to it.
func (b *browser) awaitTappable(selector string) {
	b.t.Helper()
	b.do("waiting for "+selector, chromedp.WaitReady(chromedp.CSS(selector)))
	evaluate[bool](b, skipTapGuard+"; true")
}

// click clicks something that leaves the page where it is.
func (b *browser) click(selector string) {
	b.t.Helper()
	b.actions++
	b.awaitTappable(selector)
	b.do("clicking "+selector, chromedp.Click(chromedp.CSS(selector)))
}

// follow clicks a link or a button, and waits for the next page.
func (b *browser) follow(selector string) {
	b.t.Helper()
	b.actions++
	b.awaitTappable(selector)
	b.patiently("following "+selector, func(ctx context.Context) error {
		_, err := chromedp.RunResponse(ctx, chromedp.Click(chromedp.CSS(selector)))
		return err
	})
}

// agree opens the question of an action that asks first, and answers yes.
func (b *browser) agree(within string) {
	b.t.Helper()
	b.click(within + " .ask summary")
	b.follow(within + " .ask[open] button")
}

func (b *browser) text(selector string) string {
	b.t.Helper()
	script := fmt.Sprintf(`[...document.querySelectorAll(%q)].map(e => e.innerText).join(" ")`, selector)
	return strings.Join(strings.Fields(evaluate[string](b, script)), " ")
}

func (b *browser) sees(selector string, texts ...string) {
	b.t.Helper()
	for _, text := range texts {
		if got := b.text(selector); !strings.Contains(got, text) {
			b.t.Fatalf("%s doesn't show %q: %q", selector, text, cmp.Or(got, b.text("body")))
		}
	}
}

// message matches a message of views/messages in the open page's language. A value that is left out may be anything.
func (b *browser) message(key string, values ...any) *regexp.Regexp {
	b.t.Helper()
	pattern, err := webtest.Pattern(evaluate[string](b, "document.documentElement.lang"), key, values...)
	testenv.Must(b.t, err)
	return pattern
}

// says is sees for a message.
func (b *browser) says(selector, key string, values ...any) {
	b.t.Helper()
	if got, want := b.text(selector), b.message(key, values...); !want.MatchString(got) {
		b.t.Fatalf("%s doesn't say %s (%s): %q", selector, key, want, cmp.Or(got, b.text("body")))
	}
}

// reloadUntilSays is reloadUntil for a message.
func (b *browser) reloadUntilSays(selector, key string, values ...any) {
	b.t.Helper()
	want := b.message(key, values...)
	testenv.Eventually(b.t, selector+" says "+key, func() bool {
		b.do("reloading", chromedp.Reload())
		return want.MatchString(b.text(selector))
	})
}

// reloadUntil waits for the jobs to bring something to the page.
func (b *browser) reloadUntil(selector, text string) {
	b.t.Helper()
	testenv.Eventually(b.t, selector+" shows "+text, func() bool {
		b.do("reloading", chromedp.Reload())
		return strings.Contains(b.text(selector), text)
	})
}

func (b *browser) setUpAdministrator(s *server) {
	b.t.Helper()
	b.open(s.setupLink())
	b.fill("#email", "editor@example.com", "#new_password", "plum kettle on the roof")
	b.follow("main button")
}

func (b *browser) consent() {
	b.t.Helper()
	b.click("#consent")
	b.click("#public_name")
	b.follow(`form[action$="/consent"] button`)
}

// anotherSite serves one page from a second origin.
func anotherSite(t *testing.T, body string) string {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<!DOCTYPE html><meta charset="utf-8"><title>News</title><h1>An invented article</h1>`+body)
	}))
	t.Cleanup(site.Close)
	return site.URL
}

// frameText returns the text in the iframe that selector matches.
func (b *browser) frameText(selector string) (text string) {
	b.t.Helper()
	b.patiently("reading the frame "+selector, func(ctx context.Context) error {
		frames, err := chromedp.Run(ctx, chromedp.Nodes(chromedp.CSS(selector)))
		if err == nil {
			text, err = chromedp.Run(ctx, chromedp.TextContent(chromedp.CSS("body"), chromedp.FromNode(frames[0])))
		}
		return err
	})
	return strings.Join(strings.Fields(text), " ")
}
