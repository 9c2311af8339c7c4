package web_test

import (
	"net/http"
	"strings"
	"testing"

	"daka/handlers/webtest"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/testkit/apptest"
)

func valueIn(page *webtest.Reply, form, field string) string {
	control := page.Find(form + ` [name="` + field + `"]`)
	return control.AttrOr("value", control.Text())
}

func TestEveryEditFormNoticesANewerSaveAndKeepsWhatWasTyped(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		f := webtest.FixtureOn(t, app, nil)
		webtest.OfferReward(app, f.Campaign, nil)
		f.SetTask("2026-12-12", "What pulls?")
		admin := f.Administrator()
		f.Clock.Set("2027-01-02T12:00:00+08:00")
		f.Settle()
		// The colleague changes one field. The old tab changes another, or the same if there is only one.
		for _, edit := range []struct{ path, form, theirField, theirs, myField, mine string }{
			{"/admin/site", "#site", "site_name", "晚报", "site_contact", "desk@example.com"},
			{webtest.AdminPath + "/embed", "#origins", "origins", "https://a.example", "origins", "https://b.example"},
			{webtest.AdminPath + "/schools/1", "#details", "district", "东区", "school", "第一小学"},
			{webtest.AdminPath + "/students/1/edit", `[action$="/name"]`, "name", "张三峰", "name", "张三风"},
			{webtest.AdminPath + "/enrolment", "tbody tr:first-child form", "enrolment", "30", "enrolment", "40"},
			{webtest.AdminPath + "/rewards/1", "#reward", "stock", "77", "title", "新书签"},
			{webtest.AdminPath + "/tasks/2026-12-12", "#task", "task_options_1", "Wind\nSun", "task_text", "Read on"},
			{webtest.AdminPath + "/results", "#finishers", "finish_days", "21", "finish_days", "12"},
			{webtest.AdminPath + "/results", "#announce", "appeal_until", "2027-01-09", "appeal_until", "2027-01-05"},
		} {
			f.Case(edit.form+" "+edit.myField, func(t *testing.T) {
				old := admin.Get(edit.path)
				admin.Get(edit.path).Submit(edit.form, edit.theirField, edit.theirs).Is(http.StatusOK)
				refused := old.Submit(edit.form, edit.myField, edit.mine).Is(http.StatusConflict).
					Says(".alert", "error.form_stale").Shows(edit.form+" .newer, tbody .newer", strings.Join(strings.Fields(edit.theirs), " "))
				if got := valueIn(admin.Get(edit.path), edit.form, edit.theirField); got != edit.theirs {
					t.Errorf("%s: the old tab left %s as %q", edit.path, edit.theirField, got)
				}
				refused.Submit(edit.form).Is(http.StatusOK)
				for field, want := range map[string]string{edit.theirField: edit.theirs, edit.myField: edit.mine} {
					if got := valueIn(admin.Get(edit.path), edit.form, field); got != want {
						t.Errorf("%s: %s ended as %q, want %q", edit.path, field, got, want)
					}
				}
			})
		}
	})
}

func TestAnOldSettingsTabNeitherThawsNorRestoresARule(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	admin := f.Administrator()
	old, oldBoards := admin.Get(webtest.SettingsPath), admin.Get(webtest.SettingsPath+"/publishing")
	oldCredits, oldDaily := admin.Get(webtest.SettingsPath+"/credits"), admin.Get(webtest.SettingsPath+"/daily")
	previewed := old.Submit("main form", "title", "新标题").Says("h1", "settings.confirm_title")
	f.Change(f.Campaign, campaigns.Form{"publishing": "frozen", "missed_day": "keep", "end": "2026-12-20"})

	previewed.Submit("main form").Is(http.StatusConflict)
	old.Submit("main form", "title", "新标题").Is(http.StatusConflict).Shows("#newer", webtest.Text("field.end")+": 20 Dec 2026").
		Submit("main form").Submit("main form").Says(".notice", "done.saved")
	oldBoards.Submit("main form").Is(http.StatusConflict).
		Shows("#newer", webtest.Text("field.publishing")+": "+webtest.Text("publishing.frozen")).Says("#publishing-newer", "publishing.frozen").
		Submit("main form").Says(".notice", "done.saved")
	oldCredits.Submit("main form").Is(http.StatusConflict).
		Shows("#newer", webtest.Text("field.missed_day")+": "+webtest.Text("missed_day.keep")).Submit("main form").Says(".notice", "done.saved")
	oldDaily.Submit("main form", "reading_cap", "30").Submit("main form").Says(".notice", "done.saved") // none of its settings changed
	if c := f.Latest(f.Campaign); c.Title != "新标题" || c.Publishing != model.PublishFrozen || c.MissedDay != scoring.Keep {
		t.Errorf("the campaign is %+v", c)
	}
}

func TestAnOldButtonUndoesNothingNewer(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, campaigns.Form{"joining": "link"})
	f.SetTask("2026-12-12", "What pulls?")
	admin := f.Administrator()
	for _, button := range []struct {
		path, form string
		fields     []string
	}{
		{webtest.AdminPath + "/students/1/edit", `[action$="/code"]`, nil},
		{webtest.AdminPath + "/schools/1", `[action$="/join-link"]`, nil},
		{webtest.AdminPath + "/students/1", "#move", []string{"school", "2", "class", "新班", "reason", "转学"}},
	} {
		f.Case(button.form, func(_ *testing.T) {
			old := admin.Get(button.path)
			admin.Get(button.path).Submit(button.form, button.fields...).Is(http.StatusOK)
			old.Submit(button.form, "class", "别的班", "reason", "调班").Is(http.StatusConflict).Says("main", "error.form_stale")
		})
	}
	old := admin.Get(webtest.AdminPath + "/tasks/2026-12-12")
	f.SetTask("2026-12-12", "What pushes?")
	old.Submit(`[action$="/remove"]`).Is(http.StatusConflict)
}

func TestAnOldConsentFormShowsTheOtherGuardiansChoice(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	const form = `[action$="/consent"]`
	mother, father := f.Student(f.Zhang), f.Student(f.Zhang)
	agreeing, differing := father.Get("/c/read/consent"), father.Get("/c/read/consent")
	mother.Get("/c/read/consent").Submit(form, "consent", "on").Says(".notice", "done.consented")

	agreeing.Submit(form, "consent", "on").Shows("h1", "张三丰")
	refused := differing.Submit(form, "consent", "on", "public_name", "on").Is(http.StatusConflict).Says("#newer", "consent.newer_unnamed")
	mother.Get(webtest.MePath+"/data").Says("#public-name", "guardian.shown_as", "Shown", webtest.Unnamed)
	refused.Submit(form).Shows("h1", "张三丰")
	mother.Get(webtest.MePath+"/data").Says("#public-name", "guardian.shown_as", "Shown", "张*丰")
}
