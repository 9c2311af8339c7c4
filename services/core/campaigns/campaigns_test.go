package campaigns_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/platform/confirm"
	"daka/services/platform/problem"
	"daka/services/testkit/apptest"
	"daka/services/testkit/testenv"
)

func TestFormErrorsNameTheirField(t *testing.T) {
	t.Parallel()
	app := apptest.Open(t, apptest.Stores{})
	existing := app.Campaign(nil)
	for name, test := range map[string]struct {
		typed campaigns.Form
		want  string
	}{
		"a taken slug":         {campaigns.Form{"slug": "read"}, "slug:slug_taken"},
		"a slash in the slug":  {campaigns.Form{"slug": "a/b"}, "slug:bad_slug"},
		"a long title":         {campaigns.Form{"title": strings.Repeat("读", 81)}, "title:too_long"},
		"the local zone":       {campaigns.Form{"zone": "Local"}, "zone:bad_zone"},
		"an unknown zone":      {campaigns.Form{"zone": "Mars/Olympus"}, "zone:bad_zone"},
		"30 February":          {campaigns.Form{"start": "2026-02-30"}, "start:bad_date"},
		"an early end":         {campaigns.Form{"end": "2026-11-30"}, "end:end_before_start"},
		"over a year":          {campaigns.Form{"end": "2027-12-02"}, "end:window_too_long"},
		"hour 25":              {campaigns.Form{"opens": "25:00"}, "opens:bad_clock"},
		"two bad times":        {campaigns.Form{"opens": "24:01", "closes": "noon"}, "opens:bad_clock closes:bad_clock"},
		"closing first":        {campaigns.Form{"opens": "09:00", "closes": "08:00"}, "closes:closes_before_opens"},
		"a bonus without days": {campaigns.Form{"bonus_credits": "5"}, "bonus_every:bonus_needs_days"},
		"days in words":        {campaigns.Form{"bonus_credits": "5", "bonus_every": "weekly"}, "bonus_every:number_range"},
		"an unknown choice":    {campaigns.Form{"missed_day": "forgive"}, "missed_day:bad_choice"},
		"a bad excused day":    {campaigns.Form{"excused": "2026-12-05, soon"}, "excused:bad_date"},
		"a pale accent":        {campaigns.Form{"accent": "#ffff00"}, "accent:bad_accent"},
		"two bad fields":       {campaigns.Form{"title": " ", "base_credits": "0"}, "title:required base_credits:number_range"},
	} {
		t.Run(name, func(t *testing.T) {
			form := campaigns.FormOf(existing)
			form["slug"] = "other"
			maps.Copy(form, test.typed)
			_, err := app.Campaigns.Create(app.Ctx, access.Operator(), form)
			var got []string
			for _, p := range problem.All(err) {
				got = append(got, p.Field+":"+p.Key)
			}
			if !slices.Equal(got, strings.Fields(test.want)) {
				t.Errorf("got %q, want %s", got, test.want)
			}
		})
	}
}

func TestSettingsSurviveTheDatabaseAndTheSlugStays(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		want := campaigns.Form{
			"slug": "renamed", "title": "晨跑", "zone": "America/New_York", "start": "2026-11-01", "end": "2027-11-01",
			"opens": "06:30", "closes": "21:00", "base_credits": "7", "bonus_every": "3", "bonus_credits": "5",
			"missed_day": "keep", "excused": "2026-11-26, 2026-12-25", "student_rows": "50", "school_rows": "9", "accent": "#123456",
			"sign_up":  "on",
			"make_ups": "2", "joining": "link", "publishing": "frozen", "frozen_at": "2026-12-24T18:00:00", "min_enrolment": "5",
			"min_named_school": "3",
			"divisions":        "低年级=1-3, 七年级=7", "class_boards": "off",
			"student_boards": "school", "school_boards": "off", "per_student_boards": "school", "participation_boards": "public",
			"district_boards": "off", "bulletins": "editor",
			"checking_in": "task", "reading_cap": "90", "goal": "minutes", "goal_each": "200", "goal_city": "1000000", "look": "kites",
		}
		got := campaigns.FormOf(app.Change(app.Campaign(nil), want))
		if want["slug"] = "read"; !maps.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	})
}

func TestPreviewCountsTheStudentsWhoseScoresWouldChange(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		campaign := app.Campaign(campaigns.Form{"start": "2026-12-08"})
		app.Enrol(campaign, "东湖小学,1,001,张三\n东湖小学,1,002,李四\n东湖小学,1,003,王五\n")
		app.History(campaign, "东湖小学,001,2026-12-08T09:00:00+08:00,10\n东湖小学,001,2026-12-09T09:00:00+08:00,10\n"+
			"东湖小学,002,2026-12-08T09:00:00+08:00,10\n")
		for _, test := range []struct {
			field, value string
			students     int
		}{
			{"title", "晨读", 0}, {"base_credits", "20", 0}, {"end", "2026-12-20", 0}, {"missed_day", "keep", 1},
			{"excused", "2026-12-09", 1}, {"start", "2026-12-09", 2}, {"start", "2026-12-20", 2},
		} {
			t.Run(test.field+" to "+test.value, func(t *testing.T) {
				form := campaigns.FormOf(campaign)
				want := []campaigns.Change{{Field: test.field, From: form[test.field], To: test.value}}
				form[test.field] = test.value
				effect, err := app.Campaigns.Preview(app.Ctx, access.Operator(), campaign, form)
				if err != nil || effect.Students != test.students || !effect.Begun || !slices.Equal(effect.Changes, want) {
					t.Errorf("got %+v, %v; want %d students", effect, err, test.students)
				}
			})
		}
		if got := campaigns.FormOf(app.Latest(campaign)); !maps.Equal(got, campaigns.FormOf(campaign)) {
			t.Errorf("a preview stored %v", got)
		}
	})
}

func TestDivisionsAreReadAsPeopleTypeThem(t *testing.T) {
	t.Parallel()
	app := apptest.Open(t, apptest.Stores{})
	campaign := app.Campaign(nil)
	for name, c := range map[string]struct{ typed, want string }{
		"any punctuation and order": {
			typed: "高年级＝４－６，低年级：1至3年级；\r\n\r\n Junior high = 7 ~ 9 ,", want: "低年级=1-3, 高年级=4-6, Junior high=7-9",
		},
		"no grades":       {typed: "低年级", want: "division_form"},
		"no name":         {typed: "=1-3", want: "division_form"},
		"grades reversed": {typed: "甲=3-1", want: "division_grades"},
		"grade 0":         {typed: "甲=0-3", want: "division_grades"},
		"grade 13":        {typed: "甲=7-13", want: "division_grades"},
		"one name twice":  {typed: "甲=1-3,甲=4", want: "division_twice"},
		"one grade twice": {typed: "甲=1-3\n乙=3-6", want: "division_overlap"},
	} {
		t.Run(name, func(t *testing.T) {
			form := campaigns.FormOf(campaign)
			form["divisions"] = c.typed
			err := app.Campaigns.Update(app.Ctx, access.Operator(), campaign.ID, form, confirm.Anything())
			if strings.HasPrefix(c.want, "division_") {
				apptest.Refused(t, err, c.want)
				return
			}
			testenv.Must(t, err)
			saved, err := app.DB.Campaign(app.Ctx, campaign.ID)
			testenv.Must(t, err)
			if got := campaigns.FormOf(&saved)["divisions"]; got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestExcusedDaysAreLimitedInAll(t *testing.T) {
	t.Parallel()
	app := apptest.Open(t, apptest.Stores{})
	campaign := app.Campaign(campaigns.Form{"start": "2026-01-01", "excused": "2026-01-01~2026-12-31"})
	moved := campaigns.Form{"start": "2026-12-01", "end": "2027-02-28", "excused": "2026-01-01~2026-12-31,2027-02-01~2027-02-02"}
	apptest.Refused(t, app.Campaigns.Update(app.Ctx, access.Operator(), campaign.ID, moved, confirm.Anything()), "too_many_dates")
}

func TestExcusedDaysAreReadAsDatesAndRanges(t *testing.T) {
	t.Parallel()
	app := apptest.Open(t, apptest.Stores{})
	campaign := app.Campaign(campaigns.Form{"end": "2027-01-31"})
	for name, c := range map[string]struct{ typed, want, refusal string }{
		"single days":        {typed: "2026-12-09\n2026-12-05、2026-12-05", want: "2026-12-05, 2026-12-09"},
		"consecutive days":   {typed: "2026-12-05 2026-12-06", want: "2026-12-05~2026-12-06"},
		"ranges that meet":   {typed: "2026-12-30 至 2027-01-02，2026-12-28..2026-12-31", want: "2026-12-28~2027-01-02"},
		"a full-width range": {typed: "2026-12-05～2026-12-07", want: "2026-12-05~2026-12-07"},
		"a reversed range":   {typed: "2026-12-07~2026-12-05", refusal: "end_before_start"},
		"an open range":      {typed: "2026-12-07~", refusal: "bad_date"},
		"a long range":       {typed: "2026-12-07~2062-12-08", refusal: "too_many_dates"},
		"outside the dates":  {typed: "2027-01-30~2027-02-02", refusal: "excused_outside"},
	} {
		t.Run(name, func(t *testing.T) {
			err := app.Campaigns.Update(app.Ctx, access.Operator(), campaign.ID, campaigns.Form{"excused": c.typed}, confirm.Anything())
			if c.refusal != "" {
				apptest.Refused(t, err, c.refusal)
				return
			}
			testenv.Must(t, err)
			if got := campaigns.FormOf(app.Latest(campaign))["excused"]; got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestAFormWithoutDivisionsOrClassBoardsKeepsThem(t *testing.T) {
	t.Parallel()
	app := apptest.Open(t, apptest.Stores{})
	campaign := app.Campaign(campaigns.Form{"divisions": "低年级=1-3, 高年级=4-6, Junior high=7-9"})
	older := campaigns.FormOf(app.Change(campaign, campaigns.Form{"class_boards": "off"}))
	delete(older, "divisions")
	delete(older, "class_boards")
	app.Must(app.Campaigns.Update(app.Ctx, access.Operator(), campaign.ID, older, confirm.Anything()))
	if kept := app.Latest(campaign); len(kept.Divisions) != 3 || kept.Audiences.Classes != "off" {
		t.Errorf("a form from before divisions left %v and %q", kept.Divisions, kept.Audiences.Classes)
	}
}
