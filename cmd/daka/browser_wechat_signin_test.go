package main

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"

	"daka/handlers/webtest"
	"daka/services"
	"daka/services/platform/paths"
	"daka/services/testkit/testenv"
	"daka/services/testkit/testenv/fakewechat"
)

// inWeChat makes the browser name itself as WeChat's does.
func (b *browser) inWeChat() *browser {
	b.t.Helper()
	_, err := chromedp.Call(b.ctx, emulation.SetUserAgentOverride, emulation.SetUserAgentOverrideParams{UserAgent: webtest.WeChatAgent})
	testenv.Must(b.t, err)
	return b
}

// arrivesAt waits through pages that go on by themselves.
func (b *browser) arrivesAt(selector string) {
	b.t.Helper()
	testenv.Eventually(b.t, "a page with "+selector, func() bool {
		script := `document.readyState === "complete" && document.querySelector(` + "`" + selector + "`" + `) !== null`
		found, _ := chromedp.Run(b.ctx, chromedp.Evaluate[bool](script)) // it fails between pages
		return found
	})
}

func (b *browser) loseCookies() {
	b.t.Helper()
	_, err := chromedp.Call(b.ctx, network.ClearBrowserCookies, struct{}{})
	testenv.Must(b.t, err)
}

func TestBrowserSignsInInsideWeChat(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	standIn, err := url.Parse(f.UseWeChat().URL)
	testenv.Must(t, err)
	var stuck atomic.Bool
	gate := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if stuck.Load() && r.URL.Path == fakewechat.Authorise {
			w.WriteHeader(http.StatusNoContent) // the browser stays where it is, as it does while WeChat hangs
			return
		}
		httputil.NewSingleHostReverseProxy(standIn).ServeHTTP(w, r)
	}))
	t.Cleanup(gate.Close)
	f.Restart(func(c *services.Config) { c.WeChat.StandIn = gate.URL })
	b := newBrowser(t).inWeChat()

	stuck.Store(true)
	b.open(f.URL + webtest.MePath + "?lang=zh-CN")
	b.arrivesAt("#without-wechat")
	b.inspect("wechat-trip")
	b.follow("#without-wechat")
	b.inspectBoth("wechat-signin", f.URL+"/signin")
	b.fill("#code", f.Code(f.Consenting(f.Zhang)))
	b.follow("main button")
	b.inspectBoth("wechat-today", f.URL+webtest.MePath)
	b.inspectBoth("wechat-guardian", f.URL+webtest.MePath+"/data")

	stuck.Store(false)
	b.click("#wechat-offer button") // a form that ends at WeChat, which the content policy must not stop
	b.arrivesAt("#link-wechat")
	b.inspectBoth("wechat-offer", f.URL+paths.WeChatLinkFor(f.Zhang.ChildID))
	b.click(`[name="remind"]`)
	b.follow("#link-wechat button")
	b.says("main", "done.wechat_linked")

	b.loseCookies()
	b.open(f.URL + webtest.MePath)
	b.arrivesAt(webtest.CheckInForm)
	b.sees("h1", f.Zhang.Name)

	f.Staff("teacher@example.com", f.Zhang.SchoolID, f.Zhang.Class)
	f.Clock.Advance(2 * time.Hour)
	b.open(f.URL + "/admin/account")
	b.arrivesAt("#by-wechat")
	b.inspectBoth("wechat-staff-signin", f.URL+"/admin/signin")
	b.fill("#email", "teacher@example.com", "#password", webtest.Password)
	b.follow("main button")
	b.inspectBoth("wechat-account", f.URL+"/admin/account")
	b.fill("#wechat_password", webtest.Password)
	b.follow("#link-wechat button")
	b.inspect("wechat-account-linked")
	b.loseCookies()
	b.open(f.URL + "/admin/account")
	b.arrivesAt("#own-wechat")
	b.says("#own-wechat", "wechat_signin.staff_linked_here")
}
