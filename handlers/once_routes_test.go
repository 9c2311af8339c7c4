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

	"daka/services/apptest"
	"daka/views"
)

// previews keep nothing but an upload that expires, and answer with a page of their own.
var previews = []string{"~/roster", "~/roster/preview", "~/launch/import", "~/schools/:school/teachers", "~/review/schools/:school/preview"}

// signIns lead to a page whose heading is the result.
var signIns = []string{"/signin", "/signin/confirm", "/admin/signin", "/admin/signin/code"}

func TestEveryFormSentThriceIsCarriedOutOnceAndSaysSoOnce(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		run := newRouteWalk(t, app)
		otherApp := app.Another(t)
		otherServer := siteOn(t, otherApp)
		run.walk(func(form draftRequest) {
			if form.method != http.MethodPost || strings.HasPrefix(form.route, "/api/") || slices.Contains(previews, abbreviated(form.route)) {
				return
			}
			plain := run.send(form)
			once := run.tables.counts()
			run.tables.undo()
			otherApp.Must(otherApp.Catalog.Reload(otherApp.Ctx))

			form.form = withValue(form.form, rand.Text(), views.TokenField)
			twin := form
			twin.server = otherServer
			var replies [3]*httptest.ResponseRecorder
			var together sync.WaitGroup
			together.Go(func() { replies[0] = run.send(form) })
			together.Go(func() { replies[1] = run.send(twin) })
			together.Wait()
			replies[2] = run.send(form)

			if thrice := run.tables.counts(); !maps.Equal(thrice, once) {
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
var standingResults = []string{"/c/:slug/checkin", "/c/:slug/task", "/c/:slug/me/delete"}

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
