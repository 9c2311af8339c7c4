package web_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"daka/handlers/webtest"
	"daka/services"
	"daka/services/core/campaigns"
	"daka/services/staff/mailer"
	"daka/services/testkit/testenv/mailbox"
	"daka/views"
)

// proxy sends each request on to the test's server with another Host.
type proxy struct{ host string }

func (p proxy) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Host = p.host
	return http.DefaultTransport.RoundTrip(request)
}

func through(host string, visitor *webtest.Visitor) *webtest.Visitor {
	proxied := *visitor
	proxied.Client = &http.Client{Jar: visitor.Jar, Transport: proxy{host: host}}
	return &proxied
}

func TestEveryPageWithAnAddressThatFamiliesCannotReachSaysSo(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, campaigns.Form{"start": "2026-12-10", "end": "2026-12-10", "joining": "link"})
	phone, admin := f.CheckedIn(f.Zhang), f.Administrator()
	check := func(visitor *webtest.Visitor, path string) {
		t.Helper()
		local := visitor.Get(path).Is(http.StatusOK).Shows("#unreachable", f.URL).Says("#unreachable", "origin_reach.machine").
			Says("#unreachable", "origin.unreachable")
		public := through("daka.example.com", visitor).Get(path).Is(http.StatusOK).Hides(f.URL).Omits("origin.unreachable").
			Omits("origin.print_anyway")
		if local.Find("[data-print]").Length() > 0 {
			local.Says("[data-print]", "origin.print_anyway")
			key := "slips.print"
			if strings.Contains(path, "/certificate") {
				key = "certificate.print"
			}
			public.Says("[data-print]", key)
		}
		through("daka", visitor).Get(path).Shows("#unreachable", "http://daka,").Says("#unreachable", "origin_reach.network")
	}
	for _, path := range []string{
		"/schools/1", "/schools/1/slips", "/schools/1/letter", "/schools/1/class?class=向日葵班", "/launch", "/embed", "/keys",
	} {
		check(admin, webtest.AdminPath+path)
	}
	check(admin, "/admin/status")
	admin.Get(webtest.AdminPath+"/schools/1").Submit(`form:has([name="email"])`, "email", "new@example.com", "role", "coordinator").
		Shows("#unreachable", f.URL)
	admin.Get(webtest.AdminPath + "/settings").Omits("origin.unreachable")
	phone.Get(webtest.MePath).Omits("origin.unreachable")

	f.Clock.Advance(48 * time.Hour)
	f.Finalise(f.Campaign)
	f.Settle()
	check(phone, webtest.MePath+"/certificate")
	check(f.Administrator(), webtest.AdminPath+"/results/certificates?school=1")
}

func TestMailNeverTakesItsAddressFromARequest(t *testing.T) {
	t.Parallel()
	f, box := webtest.NewFixture(t, nil), mailbox.Start(t)
	server, err := mailer.NewServer(box.URL(), "daka@example.com")
	f.Must(err)
	f.Restart(func(c *services.Config) { c.Mail = mailer.Config{Server: server, Render: views.Mail} })
	admin, stranger := f.Administrator(), through("elsewhere.example", f.Visitor())
	stranger.Get("/admin/forgot").Says("#mail-held", "origin.mail_held").Hides("--base-url")
	stranger.Post("/admin/forgot", "email", "admin@example.com").Is(http.StatusOK)
	f.Must(f.Mailer.Send(f.Ctx))
	admin.Get("/admin/status").Shows("#mail-held", "--base-url").Says("#address", "launch.mails_waiting", "Count", 1)
	for _, path := range []string{"/admin/people", "/admin/campaigns/read/launch", "/admin/campaigns/read/schools/1"} {
		admin.Get(path).Says("#mail-held", "origin.mail_held")
	}

	f.Restart(func(c *services.Config) { c.Mail.Origin = "https://daka.example.com" })
	f.Must(f.Mailer.Send(f.Ctx))
	if mails := box.Mails(); len(mails) != 1 || !strings.HasPrefix(mails[0].Link(), "https://daka.example.com/") {
		t.Errorf("got %v", mails)
	}
	admin.Get("/admin/status").Omits("origin.mail_held").Says("#address", "address_status.none_waiting")
}
