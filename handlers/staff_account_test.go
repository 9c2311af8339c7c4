package handlers_test

import (
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"daka/handlers/webtest"
)

func TestTheFirstAdministratorsLinkWorksOnce(t *testing.T) {
	t.Parallel()
	f := newFixture(t, nil)
	earlier, err := f.Accounts.SetupToken(f.Ctx)
	f.Must(err)
	token, err := f.Accounts.SetupToken(f.Ctx)
	f.Must(err)
	form := f.Visitor().Get("/admin/link/"+token).Shows("h1", "first administrator")
	form.Submit("main form", "email", "head", "password", "short").Is(http.StatusBadRequest).
		Shows("#email-error", "whole email").Shows("#new_password-error", "10 to 200")
	wantAddress(t, form.Submit("main form", "email", "Head@example.com", "password", webtest.Password), "/admin")
	for _, spent := range []string{token, earlier} {
		f.Visitor().Post("/admin/link/"+spent, "email", "second@example.com", "password", webtest.Password).
			Is(http.StatusNotFound).Shows("main", "used or has expired")
	}
	if token, err = f.Accounts.SetupToken(f.Ctx); token != "" || err != nil {
		t.Errorf("got another set-up link: %q, %v", token, err)
	}
	wantAddress(t, f.Visitor().Post("/admin/signin", "email", " head@EXAMPLE.com", "password", webtest.Password), "/admin")
}

func TestFailedSignInsAreLimitedPerAccount(t *testing.T) {
	t.Parallel()
	f := newFixture(t, nil)
	f.Administrator()
	signIn := func(email, password string) *webtest.Reply {
		return f.Visitor().Post("/admin/signin", "email", email, "password", password)
	}
	for range 10 {
		signIn("admin@example.com", "a wrong guess").Is(http.StatusBadRequest).Shows("main", "is wrong").Hides("a wrong guess")
	}
	signIn("ADMIN@example.com", webtest.Password).Is(http.StatusTooManyRequests).Shows("[role=alert]", "15 minutes")
	signIn("other@example.com", webtest.Password).Is(http.StatusBadRequest).Shows("main", "is wrong")
	f.Clock.Advance(16 * time.Minute)
	wantAddress(t, signIn("admin@example.com", webtest.Password), "/admin")
}

func TestStaffRoutesNeedALiveStaffSession(t *testing.T) {
	t.Parallel()
	f := newFixture(t, nil)
	revoked := f.Administrator()
	f.Visitor().Post("/admin/signin", "email", "admin@example.com", "password", webtest.Password).Submit(`form[action$="/signout"]`)
	parameter := regexp.MustCompile(`:\w+`)
	for _, visitor := range []*webtest.Visitor{f.Visitor(), f.Student(f.zhang), revoked} {
		for _, route := range f.Echo.Routes() {
			if !strings.HasPrefix(route.Path, "/admin") || slices.Contains(routesBeforeSignIn, route.Path) {
				continue
			}
			reply := visitor.Staying().Send(route.Method, parameter.ReplaceAllString(route.Path, "read"), "", nil)
			wantHeader(t, reply.Is(http.StatusSeeOther), "Location", "/admin/signin")
		}
	}
}
