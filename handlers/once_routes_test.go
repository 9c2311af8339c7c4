package handlers_test

import (
	"crypto/rand"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/PuerkitoBio/goquery"

	"daka/services/testkit/apptest"
	"daka/views"
)

// previews keep nothing but an upload that expires, and answer with a page of their own.
var previews = []string{
	"~/roster", "~/roster/preview", "~/launch/import", "~/schools/:school/teachers", "~/review/schools/:school/preview",
	"/admin/site/wechat/test", "~/questions/upload", "~/questions/preview",
}

// signIns lead to a page whose heading is the result.
var signIns = []string{"/signin", "/signin/confirm", "/admin/signin", "/admin/signin/code"}

func TestEveryFormSentThriceIsCarriedOutOnceAndSaysSoOnce(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		run := newRouteWalk(t, app)
		otherApp := app.Another(t)
		otherServer := siteOn(t, otherApp)
		run.walk(func(form draftRequest) {
			if !form.isForm() {
				return
			}
			plain := run.send(form)
			once := run.tables.Counts()
			run.tables.Undo()
			otherApp.Must(otherApp.Catalog.Reload(otherApp.Ctx))

			form.form = withValue(form.form, rand.Text(), views.TokenField)
			twin := form
			// Publishing a bulletin reads the boards, which two servers share only through Redis.
			if abbreviated(form.route) != "~/bulletins" || app.Config.RedisURL != "" {
				twin.server = otherServer
			}
			var replies [3]*httptest.ResponseRecorder
			var together sync.WaitGroup
			together.Go(func() { replies[0] = run.send(form) })
			together.Go(func() { replies[1] = run.send(twin) })
			together.Wait()
			replies[2] = run.send(form)

			if thrice := run.tables.Counts(); !maps.Equal(thrice, once) {
				t.Errorf("%s left the rows %v, and %v when it was sent once", form.route, thrice, once)
			}
			for _, reply := range replies {
				if reply.Code != plain.Code || outcomeOf(reply) != outcomeOf(replies[0]) {
					t.Errorf("%s answered %d %q, and also %d %q", form.route, plain.Code, outcomeOf(replies[0]), reply.Code, outcomeOf(reply))
				}
			}
			if replies[2].Code == http.StatusSeeOther && !slices.Contains(signIns, form.route) {
				run.seeResultOnce(form, replies[2])
			}
		})
	})
}

// needNoToken are the routes, besides previews and the API, for which a repeat is harmless by its nature.
var needNoToken = []string{
	"/admin/site/wechat/trial",
	"/signin", "/signin/confirm", "/signout", "/admin/signin", "/admin/signout",
	"/c/:slug/checkin", "/c/:slug/waiting/tap", "/c/:slug/task", "/c/:slug/rewards/:reward/claim", rehearsalRoute,
}

const rehearsalRoute = "/admin/campaigns/:slug/rehearsal/:day/:division/:step"

// askedAnew are the fields that a refused form's page rightly lacks. Most belong to a confirmation, which starts over.
var askedAnew = map[string][]string{
	"/admin/link/:token":                     {"email"},    // this link already names its address
	"~/tasks":                                {"encoding"}, // asked only of a file that can't be decoded
	"~/settings":                             {"_confirm"},
	"~/questions/deal":                       {"_confirm"},
	"~/settings/:page":                       {"_confirm"},
	"/admin/campaigns":                       {"_confirm"},
	"~/granted-days":                         {"_confirm"},
	"~/questions/import":                     {"_confirm"},
	"~/roster/apply":                         {"_confirm"},
	"~/schools/:school/class-requests":       {"request"}, // a tick confirms one request, as the page showed it
	"~/schools/:school/classes/:class/merge": {"same"},    // the walk's classes share no child
}

func TestEveryFormWithoutItsTokenIsShownAgainAndDoesNothing(t *testing.T) {
	t.Parallel()
	run := newRouteWalk(t, apptest.Open(t, apptest.Stores{}))
	run.walk(func(form draftRequest) {
		if !form.isForm() || slices.Contains(needNoToken, form.route) {
			return
		}
		form.form = withValue(form.form, "", views.TokenField)
		reply := run.send(form)
		page := run.read(reply)
		if changed := run.tables.Undo(); len(changed) > 0 {
			t.Errorf("%s changed %v", form.route, changed)
		}
		if !strings.Contains(page.Text(), views.English.T("error.form_without_token")) {
			t.Errorf("%s answered %d, and didn't ask for the form again: %.200s", form.route, reply.Code, page.Find("[role=alert]").Text())
		}
		for name, value := range form.form {
			if value != "" && !holds(page, name, value) && !slices.Contains(askedAnew[abbreviated(form.route)], name) {
				t.Errorf("%s lost %s=%s", form.route, name, value)
			}
		}
	})
}

// onlyInWeChat store nothing outside WeChat, where the walk is. The tests of signing in there send the two that link twice.
var onlyInWeChat = []string{
	"/wechat/signin", "/wechat/link", "/wechat/link/start", "/wechat/link/decline", "/admin/signin/wechat", "/admin/account/wechat",
}

// isForm reports whether the request is a page's form that does more than preview.
func (d draftRequest) isForm() bool {
	if _, previewStep := d.form["step"]; previewStep || slices.Contains(onlyInWeChat, d.route) {
		return false
	}
	return d.method == http.MethodPost && !strings.HasPrefix(d.route, "/api/") && !slices.Contains(previews, abbreviated(d.route))
}

// holds reports whether a page's forms would send a value again. A password never comes back, so its field is enough.
func holds(page *goquery.Document, name, value string) bool {
	for _, field := range page.Find(`[name="` + name + `"]`).EachIter() {
		switch {
		case field.Is("[type=checkbox]:not([checked]), [type=radio]:not([checked])"):
		case field.Is("[type=password]"), field.AttrOr("value", "") == value,
			field.Is("textarea") && field.Text() == value, field.Find("option[selected]").AttrOr("value", "") == value:
			return true
		}
	}
	return false
}

// outcomeOf names the cookies that are set, without their values, which are encrypted anew each time.
func outcomeOf(reply *httptest.ResponseRecorder) string {
	var cookies []string
	for _, line := range reply.Header().Values("Set-Cookie") {
		if cookie, err := http.ParseSetCookie(line); err == nil && cookie.MaxAge >= 0 {
			cookies = append(cookies, cookie.Name)
		}
	}
	slices.Sort(cookies)
	return reply.Header().Get("Location") + strings.Join(cookies, " ") + reply.Body.String()
}

// standingResults are pages that go on showing what a form did, since it is still so.
var standingResults = []string{"/c/:slug/checkin", "/c/:slug/waiting/tap", "/c/:slug/task", "/c/:slug/me/delete", rehearsalRoute}

func (r *routeWalk) seeResultOnce(form draftRequest, reply *httptest.ResponseRecorder) {
	jar := maps.Clone(r.cookies)
	address, err := url.Parse(reply.Header().Get("Location"))
	r.Must(err)
	results := func() int {
		r.takeCookies(jar, reply)
		reply = r.send(draftRequest{
			method: http.MethodGet, route: address.Path, query: r.values(address.RawQuery, nil),
			header: map[string]string{"Cookie": cookieHeader(jar)},
		})
		return r.read(reply).Find("main [role=status]").Length()
	}
	first, reloaded := results(), results()
	if first == 0 || reloaded >= first && !slices.Contains(standingResults, form.route) {
		r.t.Errorf("%s leads to %s, which shows %d results, and %d after a reload", form.route, address, first, reloaded)
	}
}
