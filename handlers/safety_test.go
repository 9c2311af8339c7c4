package handlers_test

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/labstack/echo/v4"

	"daka/handlers/webtest"
	"daka/services/core/campaigns"
	"daka/services/testkit/apptest"
	"daka/views"
)

func TestEveryPostFromAnotherSiteIsRefused(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	visitor := f.Student(f.Consenting(f.Zhang))
	parameter := regexp.MustCompile(`:\w+`)
	for name, value := range map[string]string{"Sec-Fetch-Site": "cross-site", "Origin": "https://other.example"} {
		for _, route := range f.Echo.Routes() {
			if route.Method == http.MethodPost {
				path := parameter.ReplaceAllString(route.Path, "read")
				visitor.With(name, value).Post(path).Is(http.StatusForbidden).Says("body", "error.cross_site")
			}
		}
	}
	f.WantEntries(f.Zhang, 0)
	visitor.With("Origin", f.URL).Post(webtest.CheckInPath).Is(http.StatusOK)
	f.WantEntries(f.Zhang, 1)
}

func TestBadRequestsAreExplainedInTheVisitorsLanguage(t *testing.T) {
	t.Parallel()
	period := []any{"First", "2026-12-01", "Last", "2026-12-31"}
	cases := []struct {
		path, form string
		status     int
		key        string
		values     []any
	}{
		{"/nowhere", "", 404, "no_page", nil},
		{"/c/typo", "", 404, "no_campaign", nil},
		{"/c/" + strings.Repeat("长", 500), "", 404, "no_campaign", nil},
		{"/c/re%00ad", "", 404, "no_page", nil},
		{"/c/%ff/rules", "", 404, "no_page", nil},
		{"/c/read/boards/teachers/overall", "", 404, "no_board", nil},
		{"/c/read/boards/students/2026-02-30", "", 404, "no_period", period},
		{"/c/read/boards/students/2027-01-01", "", 404, "no_period", period},
		{"/embed/read/students/2026-W99", "", 404, "no_period", period},
		{"/api/v1/campaigns/read/boards/students/2026-13", "", 404, "no_period", period},
		{"/c/read?x=%00", "", 400, "bad_text", nil},
		{"/admin/link/unknown", "", 404, "link_gone", nil},
		{"/signin", "code=%zz", 400, "bad_request", nil},
		{"/signin", "code=a%00b", 400, "bad_text", nil},
		{"/admin/signin", "email=%ff&password=x", 400, "bad_text", nil},
		{"/signout", "student=x", 400, "bad_request", nil},
		{"/signin", "code=" + strings.Repeat("A", 65<<10), 413, "request_too_large", []any{"Max", 64}},
	}
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		f := webtest.FixtureOn(t, app, nil)
		for _, locale := range []*views.Locale{views.Chinese, views.English} {
			visitor := f.Visitor().With("Accept-Language", locale.Tag)
			for _, c := range cases {
				f.Case(fmt.Sprintf("%s %.50s %.20s", locale.Tag, c.path, c.form), func(_ *testing.T) {
					method := http.MethodGet
					if c.form != "" {
						method = http.MethodPost
					}
					visitor.Send(method, c.path, echo.MIMEApplicationForm, []byte(c.form)).
						Is(c.status).Shows("body", locale.T("error."+c.key, c.values...))
				})
			}
		}
	})
}

func TestMarkupInNamesStaysText(t *testing.T) {
	t.Parallel()
	const markup = "<u>x</u>"
	f := webtest.NewFixture(t, campaigns.Form{"title": "</title>" + markup})
	students := f.Enrol(f.Campaign, markup+","+markup+",9,"+markup+"\n")
	student := students[len(students)-1]
	f.Student(student).Get("/c/read/consent").Says("main", "consent.intro", "Name", markup, "School", markup).Hides(markup)
	visitor, administrator := f.CheckedIn(student), f.Administrator()
	f.Settle()
	visitor.Get(webtest.RanksPath).Shows("#ranks", markup).Hides(markup)
	for _, path := range []string{"/", webtest.BoardPath, webtest.EmbedPath, "/c/read/boards/schools/day"} {
		visitor.Get(path).Shows("table.board", markup).Hides(markup)
	}
	for _, path := range []string{"/admin", "/admin/status", webtest.SettingsPath} {
		administrator.Get(path).Shows("body", markup).Hides(markup)
	}
	visitor.Get(webtest.BoardJSONPath).Is(http.StatusOK).Hides(markup)
	visitor.Post("/signin", "code", `">`+markup).Is(http.StatusBadRequest).Hides(markup)
}
