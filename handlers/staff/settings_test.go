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
		Is(http.StatusBadRequest).Shows("#slug-error", "already exists").
		Submit("main form", "slug", "run").Is(http.StatusOK).Shows("main", "The campaign was created.")
	administrator.Get("/admin/campaigns/run/settings").Submit("main form", "end", "2027-04-30").Shows("main", "Saved.")
	f.Visitor().Get("/c/run/rules").Shows("body", "晨跑", "from 1 Mar 2027 to 30 Apr 2027")
}

func TestAChangeToARunningCampaignIsPreviewedThenConfirmed(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	f.History(f.Campaign, "一小,S7001,2026-12-02 08:00:00,30\n二小,S7003,2026-12-03 08:00:00,20\n")
	preview := f.Administrator().Get(webtest.SettingsPath).Submit("main form", "missed_day", "keep").
		Shows("#effect", "2 students' scores change").Shows("main table", "Start again Keep credits")
	preview = preview.Submit("main form", "step", "edit").Submit("main form").Shows("#effect", "2 students'")
	f.Settle()
	f.Visitor().Get(webtest.BoardPath).HasRows()
	preview.Submit("main form").Is(http.StatusOK).Shows("main", "Saved.")
	f.Settle()
	f.Visitor().Get(webtest.BoardPath).HasRows("1 A student 一小 30", "2 A student 二小 20")
}

func TestImpossibleSettingsGetAnErrorBesideTheField(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	form := f.Administrator().Get(webtest.SettingsPath)
	revision := f.Latest(f.Campaign).Revision
	for _, c := range []struct{ field, value, want string }{
		{"end", "2026-11-30", "can't be before the first day"},
		{"end", "2030-01-01", "at most 366 days"},
		{"start", "2026-02-30", "isn't a date"},
		{"zone", "Local", "isn't a time zone"},
		{"closes", "25:00", "Give a time"},
		{"base_credits", "99999999999999999999", "whole number"},
	} {
		for _, digest := range []string{"", "of a preview"} {
			reply := form.Submit("main form", c.field, c.value, confirm.Field, digest).
				Is(http.StatusBadRequest).Shows("#"+c.field+"-error", c.want)
			if got := reply.Find("#"+c.field).AttrOr("value", ""); got != c.value {
				t.Errorf("%s came back as %q, want %q", c.field, got, c.value)
			}
		}
	}
	if f.Latest(f.Campaign).Revision != revision {
		t.Error("refused settings were stored")
	}
}

func TestTheStatusPageNamesTheStoresAndRebuilds(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		f := webtest.FixtureOn(t, app, nil)
		stores := "Ledger SQLite Boards In memory"
		if app.Config.RedisURL != "" {
			stores = "Ledger PostgreSQL Boards Redis"
		}
		f.CheckedIn(f.Zhang)
		f.Settle()
		administrator := f.Administrator()
		administrator.Get("/admin/status").Shows(".figures", stores).
			Shows("main", "每日阅读 State Current", "Refresh lag", "Refresh boards", "Roll the day over", "Last error").
			Submit(`form[action$="/rebuild"]`).Shows("main", "The rebuild starts", "每日阅读 State Rebuild due")
		f.Visitor().Get(webtest.BoardPath).HasRows("1 张*丰 一小 10")
		f.Settle()
		administrator.Get("/admin/status").Shows("main", "每日阅读 State Current")
		f.Visitor().Get(webtest.BoardPath).HasRows("1 张*丰 一小 10")
	})
}
