package staff_test

import (
	"net/http"
	"testing"
	"time"

	"daka/handlers/webtest"
)

func TestTheFirstAdministratorsLinkWorksOnce(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	earlier, err := f.Accounts.SetupToken(f.Ctx)
	f.Must(err)
	token, err := f.Accounts.SetupToken(f.Ctx)
	f.Must(err)
	form := f.Visitor().Get("/admin/link/"+token).Says("h1", "staff.setup_title")
	form.Submit("main form", "email", "head", "password", "short").Is(http.StatusBadRequest).
		Says("#email-error", "error.bad_login").Says("#new_password-error", "error.password_length", "Min", 10, "Max", 200)
	form.Submit("main form", "email", "Head@example.com", "password", webtest.Password).IsAt(webtest.AdminPath)
	for _, spent := range []string{token, earlier} {
		f.Visitor().Post("/admin/link/"+spent, "email", "second@example.com", "password", webtest.Password).
			Is(http.StatusNotFound).Says("main", "error.link_gone")
	}
	if token, err = f.Accounts.SetupToken(f.Ctx); token != "" || err != nil {
		t.Errorf("got another set-up link: %q, %v", token, err)
	}
	f.Visitor().Post("/admin/signin", "email", " head@EXAMPLE.com", "password", webtest.Password).IsAt(webtest.AdminPath)
}

func TestFailedSignInsAreLimitedPerAccount(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	f.Administrator()
	signIn := func(email, password string) *webtest.Reply {
		return f.Visitor().Post("/admin/signin", "email", email, "password", password)
	}
	for range 10 {
		signIn("admin@example.com", "a wrong guess").Is(http.StatusBadRequest).Says("main", "error.wrong_password").Hides("a wrong guess")
	}
	signIn("ADMIN@example.com", webtest.Password).Is(http.StatusTooManyRequests).Says("[role=alert]", "error.too_many_tries", "Minutes", 15)
	signIn("other@example.com", webtest.Password).Is(http.StatusBadRequest).Says("main", "error.wrong_password")
	f.Clock.Advance(16 * time.Minute)
	signIn("admin@example.com", webtest.Password).IsAt(webtest.AdminPath)
}
