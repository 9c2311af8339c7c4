package staff_test

import (
	"net/http"
	"testing"

	"daka/handlers/webtest"
	"daka/services/platform/confirm"
	"daka/services/testkit/apptest"
)

func TestCreatingACampaign(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	administrator := f.Administrator()
	administrator.Get("/admin/new-campaign").
		Submit("main form", "slug", "read", "title", "晨跑", "start", "2027-03-01", "end", "2027-03-31").
		Is(http.StatusBadRequest).Says("#slug-error", "error.slug_taken").
		Submit("main form", "slug", "run").Is(http.StatusOK).Says("main", "done.created")
	administrator.Get("/admin/campaigns/run/settings").Submit("main form", "end", "2027-04-30").Says("main", "done.saved")
	f.Visitor().Get("/c/run/rules").Shows("body", "晨跑").Says("body", "rules.window", "First", "1 Mar 2027", "Last", "30 Apr 2027")
}

func TestAChangeToARunningCampaignIsPreviewedThenConfirmed(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	f.History(f.Campaign, "一小,S7001,2026-12-02 08:00:00,30\n二小,S7003,2026-12-03 08:00:00,20\n")
	preview := f.Administrator().Get(webtest.SettingsPath).Submit("main form", "missed_day", "keep").
		Says("#effect", "settings.effect", "Count", 2).Shows("main table", webtest.Text("missed_day.reset")+" "+webtest.Text("missed_day.keep"))
	preview = preview.Submit("main form", "step", "edit").Submit("main form").Says("#effect", "settings.effect", "Count", 2)
	f.Settle()
	f.Visitor().Get(webtest.BoardPath).HasRows()
	preview.Submit("main form").Is(http.StatusOK).Says("main", "done.saved")
	f.Settle()
	f.Visitor().Get(webtest.BoardPath).HasRows("1 "+webtest.Unnamed+" 一小 30", "2 "+webtest.Unnamed+" 二小 20")
}

func TestImpossibleSettingsGetAnErrorBesideTheField(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	form := f.Administrator().Get(webtest.SettingsPath)
	revision := f.Latest(f.Campaign).Revision
	for _, c := range []struct{ field, value, want string }{
		{"end", "2026-11-30", webtest.Text("error.end_before_start")},
		{"end", "2030-01-01", webtest.Text("error.window_too_long", "Max", 366)},
		{"start", "2026-02-30", webtest.Text("error.bad_date", "Value", "2026-02-30")},
		{"zone", "Local", webtest.Text("error.bad_zone", "Value", "Local")},
		{"closes", "25:00", webtest.Text("error.bad_clock")},
		{"base_credits", "99999999999999999999", webtest.Text("error.number_range", "Min", 1, "Max", 10000)},
	} {
		f.Case(c.field+"="+c.value, func(t *testing.T) {
			for _, digest := range []string{"", "of a preview"} {
				reply := form.Submit("main form", c.field, c.value, confirm.Field, digest).
					Is(http.StatusBadRequest).Shows("#"+c.field+"-error", c.want)
				if got := reply.Find("#"+c.field).AttrOr("value", ""); got != c.value {
					t.Errorf("%s came back as %q, want %q", c.field, got, c.value)
				}
			}
		})
	}
	if f.Latest(f.Campaign).Revision != revision {
		t.Error("refused settings were stored")
	}
}

func TestTheStatusPageNamesTheStoresAndRebuilds(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		f := webtest.FixtureOn(t, app, nil)
		ledger, boards := webtest.Text("status_page.ledger"), webtest.Text("status_page.boards")
		stores := ledger + " SQLite " + boards + " " + webtest.Text("board_store.memory")
		if app.Config.RedisURL != "" {
			stores = ledger + " PostgreSQL " + boards + " " + webtest.Text("board_store.Redis")
		}
		f.CheckedIn(f.Zhang)
		f.Settle()
		administrator := f.Administrator()
		administrator.Get("/admin/status").Shows(".figures", stores).
			Shows("main", "每日阅读 "+webtest.Text("th.condition")+" "+webtest.Text("condition.current")).Says("main", "th.lag").
			Says("main", "job.refresh").Says("main", "job.roll_day").Says("main", "th.last_error").
			Submit(`form[action$="/rebuild"]`).Shows("main", "每日阅读 "+webtest.Text("th.condition")+" "+webtest.Text("condition.changed")).
			Says("main", "done.rebuild")
		f.Visitor().Get(webtest.BoardPath).HasRows("1 张*丰 一小 10")
		f.Settle()
		administrator.Get("/admin/status").Shows("main", "每日阅读 "+webtest.Text("th.condition")+" "+webtest.Text("condition.current"))
		f.Visitor().Get(webtest.BoardPath).HasRows("1 张*丰 一小 10")
	})
}
