package staff_test

import (
	"fmt"
	"maps"
	"net/http"
	"strings"
	"testing"

	"daka/handlers/webtest"
	"daka/services/core/campaigns"
	"daka/services/platform/confirm"
	"daka/services/testkit/apptest"
)

func TestAChangeToARunningCampaignIsPreviewedThenConfirmed(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	f.History(f.Campaign, "一小,S7001,2026-12-02 08:00:00,30\n二小,S7003,2026-12-03 08:00:00,20\n")
	preview := f.Administrator().Get(webtest.SettingsPath+"/credits").Submit("main form", "missed_day", "keep").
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
	admin := f.Administrator()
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
				reply := admin.Get(webtest.PathOfSetting(c.field)).Submit("main form", c.field, c.value, confirm.Field, digest).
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

func TestEachSettingsPageSavesOnlyItsOwnFields(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, campaigns.Form{
		"start": "2026-12-20", "divisions": "低=1-3,七=7", "excused": "2026-12-24~2026-12-26,2026-12-30",
		"publishing": "frozen", "frozen_at": "2026-12-28T12:00",
	})
	admin, want := f.Administrator(), campaigns.FormOf(f.Campaign)
	for _, page := range campaigns.Pages() {
		f.Case(page.Name, func(t *testing.T) {
			foreign := []string{"title", "Another"}
			if page.Name == "basics" {
				foreign = []string{"base_credits", "99", "division_name_1", "高"}
			}
			address := webtest.PathOfSetting(page.Fields()[0].Name)
			admin.Get(address).Says("h1", "settings_page."+page.Name).Says("#pages [aria-current]", "settings_page."+page.Name).
				Submit("main form", foreign...).IsAt(address).Says(".notice", "done.saved")
			if got := campaigns.FormOf(f.Latest(f.Campaign)); !maps.Equal(got, want) {
				t.Errorf("got %v, want %v", got, want)
			}
		})
	}
	admin.Get(webtest.SettingsPath + "/unknown").Is(http.StatusNotFound)
}

// divisionRows returns the fields of rows that are given as "name from to". What a row leaves out is empty.
func divisionRows(rows ...string) (fields []string) {
	for i, row := range rows {
		cells := append(strings.Split(row, " "), "", "")
		for j, column := range []string{"name", "from", "to"} {
			fields = append(fields, fmt.Sprintf("division_%s_%d", column, i+1), cells[j])
		}
	}
	return fields
}

func wantSetting(t *testing.T, f webtest.Fixture, name, want string) {
	t.Helper()
	if got := campaigns.FormOf(f.Latest(f.Campaign))[name]; got != want {
		t.Errorf("%s is %q, want %q", name, got, want)
	}
}

func TestARowsErrorStandsBesideItAndNothingTypedIsLost(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, campaigns.Form{"start": "2026-12-20"})
	admin := f.Administrator()
	for _, c := range []struct{ row, field, key string }{
		{" 4 6", "name", "required"},
		{"高", "from", "required"},
		{"四、五年级 4 5", "name", "division_name"},
		{"高 6 4", "to", "division_grades"},
		{"低 4 6", "name", "division_twice"},
		{"高 3 6", "from", "division_overlap"},
	} {
		f.Case(c.row, func(t *testing.T) {
			refused := admin.Get(webtest.PathOfSetting("divisions")).Submit("main form", divisionRows("低 1 3", "", c.row)...).
				Is(http.StatusBadRequest).Says("#division_"+c.field+"_3-error", "error."+c.key)
			value := func(selector string) string { return refused.Find(selector).AttrOr("value", "") }
			typed := value("#division_name_3") + " " + value("#division_from_3 [selected]") + " " + value("#division_to_3 [selected]")
			if strings.TrimRight(typed, " ") != c.row {
				t.Errorf("the row came back as %q", typed)
			}
			refused.Submit("main form", "divisions_remove_3", "on").Says(".notice", "done.saved")
			wantSetting(t, f, "divisions", "低=1-3")
		})
	}
	admin.Get(webtest.SettingsPath).
		Submit("main form", "excused_from_1", "2026-12-26", "excused_to_1", "2026-12-24", "excused_to_2", "2026-12-30").
		Is(http.StatusBadRequest).Says("#excused_to_1-error", "error.end_before_start").Says("#excused_from_2-error", "error.required").
		Submit("main form", "excused_from_1", "2026-12-22", "excused_from_2", "2026-12-30").Says(".notice", "done.saved")
	wantSetting(t, f, "excused", "2026-12-22~2026-12-24, 2026-12-30")
}

func TestOnlyANewExcusedDayMustBeWithinTheDates(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, campaigns.Form{"start": "2026-12-20", "excused": "2026-12-28~2026-12-30"})
	admin := f.Administrator()
	admin.Get(webtest.SettingsPath).Submit("main form", "end", "2026-12-28").Says(".notice", "done.saved")
	dates := []any{"First", "2026-12-20", "Last", "2026-12-28"}
	admin.Get(webtest.SettingsPath).Submit("main form", "excused_to_1", "2026-12-31", "excused_from_2", "2026-12-19").
		Is(http.StatusBadRequest).Says("#excused_to_1-error", "error.excused_outside", dates...).
		Says("#excused_from_2-error", "error.excused_outside", dates...).
		Submit("main form", "start", "2026-12-19", "excused_to_1", "2026-12-30").Says(".notice", "done.saved")
	wantSetting(t, f, "excused", "2026-12-19, 2026-12-28~2026-12-30")
}

func TestTheConfirmationSaysWhatChangesInWords(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	f.History(f.Campaign, "一小,S7001,2026-12-02 08:00:00,30\n")
	admin := f.Administrator()
	admin.Get(webtest.SettingsPath).
		Submit("main form", "end", "2026-12-30", "excused_from_1", "2026-12-22", "excused_to_1", "2026-12-24", "excused_from_2", "2026-12-28").
		Shows("table", "31 Dec 2026", "30 Dec 2026", "22 Dec 2026 to 24 Dec 2026, 28 Dec 2026")
	admin.Get(webtest.PathOfSetting("student_boards")).Submit("main form", "student_boards", "off").
		Says("#effect", "consequence.hidden", "Board", webtest.Text("board.students")).Hides("would show nobody")
	admin.Get(webtest.PathOfSetting("divisions")+"?lang=zh-CN").Submit("main form", divisionRows("低 1 3", "高 6")...).
		Shows("table", "低（一年级至三年级）、高（六年级）")
}

func TestRowsSurviveAskingForMoreAndThePreview(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	longer := f.Administrator().Get(webtest.PathOfSetting("divisions")).
		Submit("main form", append(divisionRows("高 5 6", "低 1 2", "中 3 4"), "joining", "link", "step", "more")...).Is(http.StatusOK)
	if rows := longer.Find(".list-row").Length(); rows != 6 {
		t.Errorf("the page has %d rows, want 6", rows)
	}
	wantSetting(t, f, "divisions", "")
	preview := longer.Submit("main form", "division_name_6", "初一", "division_from_6", "7").Says("h1", "settings.confirm_title").
		Submit("main form", "step", "edit").Submit("main form")
	preview.Submit("main form", "division_to_6", "9").Is(http.StatusConflict).Says(".alert", "error.preview_changed")
	preview.Submit("main form").Says(".notice", "done.saved")
	wantSetting(t, f, "divisions", "低=1-2, 中=3-4, 高=5-6, 初一=7")
	wantSetting(t, f, "joining", "link")
}

func TestAnOldTabNeverMixesItsRowsWithNewerOnes(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, campaigns.Form{"start": "2026-12-20", "divisions": "高=4-6"})
	old := f.Administrator().Get(webtest.PathOfSetting("divisions"))
	f.Change(f.Campaign, campaigns.Form{"divisions": "低=1-3,高=4-6"})

	old.Submit("main form", "joining", "link").Is(http.StatusConflict).Shows("#divisions-newer", "低 (Grade 1 to Grade 3)").
		Submit("main form").Says(".notice", "done.saved")
	wantSetting(t, f, "divisions", "低=1-3, 高=4-6")
	old.Submit("main form", "division_to_1", "9").Is(http.StatusConflict).Submit("main form").Says(".notice", "done.saved")
	wantSetting(t, f, "divisions", "高=4-9")
	wantSetting(t, f, "joining", "link")
}

func TestFinalResultsLeaveOnlyTheSettingsThatMoveNoScore(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, campaigns.Form{"end": "2026-12-08", "excused": "2026-12-02~2026-12-03"})
	f.Finalise(f.Campaign)
	admin := f.Administrator()
	if controls := admin.Get(webtest.SettingsPath + "/credits").Find("main button, main input:not([type=hidden])").Length(); controls > 0 {
		t.Errorf("the credits have %d controls", controls)
	}
	admin.Get(webtest.SettingsPath).Omits("settings.more_rows").
		Submit("main form", "title", "新标题").Submit("main form").Says(".notice", "done.saved")
	wantSetting(t, f, "excused", "2026-12-02~2026-12-03")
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
