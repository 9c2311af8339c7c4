package staff_test

import (
	"maps"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"daka/handlers/webtest"
	"daka/services/activity/tasks"
	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/platform/confirm"
	"daka/services/testkit/apptest"
)

const rehearsePath = "/admin/campaigns/read/rehearsal"

func TestStaffRehearseADayAndNothingIsStored(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		f := webtest.FixtureOn(t, app, campaigns.Form{"reading_cap": "60", "make_ups": "2", "missed_day": "keep", "excused": "2026-12-05"})
		f.SetTask("2026-12-19", "What shines?")
		f.SetTask("2026-12-20", "What pulls?")
		phone := f.CheckedIn(f.Zhang)
		admin := f.Administrator()
		site, err := url.Parse(f.URL)
		f.Must(err)
		admin.Jar.SetCookies(site, phone.Jar.Cookies(site))
		f.Settle()
		tables := webtest.NewTables(t, app)
		before := tables.Counts()

		today := admin.Get(rehearsePath+"?day=2026-12-20").Says("#rehearsal", "rehearsal.banner").Says("main", "me.in_a_row", "Count", 18)
		if today.Hides(f.Zhang.Name).Find(`form[action^="/sign"], form[action^="/c/"]`).Length() > 0 {
			t.Error("a form leads out of the rehearsal")
		}
		today.Submit("main form", "minutes", "61").Is(http.StatusBadRequest).Says(".seal", "me.stamp")
		for range 2 {
			today.Submit("main form", "book", "海底两万里", "minutes", "30").Says(".earned", "me.earned", "Count", 10).Shows("#reading", "海底两万里")
		}
		quiz := admin.Get(today.Link("#task a")).Shows("#quiz", "What pulls?")
		quiz.Submit("#quiz").Is(http.StatusBadRequest).Says("#quiz", "error.task_unanswered")
		for range 2 {
			quiz.Submit("#quiz", "answer_1", "A").Says("#scores", "task.scored", "Number", 1, "Count", 10).Says("#quiz", "task.left", "Count", 1)
		}
		tomorrow := admin.Get(today.Link("[rel=next]")).Says("main", "me.in_a_row", "Count", 19)
		progress := admin.Get(tomorrow.Link("#tabs a:last-child")).Shows("#totals", "193")
		admin.Get(progress.Link("#mistakes")).Shows("#practice", "What pulls?").Hides("What shines?")
		admin.Get(progress.Link("#books")).Shows("#shelf", "海底两万里")
		if admin.Get(progress.Link("#album")).Find("[data-earned]").Length() == 0 {
			t.Error("19 days earned no badge")
		}

		missed := admin.Get(rehearsePath + "?day=2026-12-20&missed=on")
		admin.Get(missed.Link("#make-up")).Submit("#make-ups form").Says(".notice", "done.made_up").Shows("#totals", "180")
		if after := tables.Counts(); !maps.Equal(before, after) {
			t.Errorf("the rows %v became %v", before, after)
		}
		admin.Get("/c/read/me").Shows("h1", f.Zhang.Name).Omits("rehearsal.banner")
	})
}

func TestOnlyEditorsRehearseATaskWhoseDayHasNotEnded(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, campaigns.Form{"checking_in": "task"})
	f.SetTask("2026-12-09", "Of yesterday?")
	f.SetTask("2026-12-10", "Of today?")
	f.SetTask("2026-12-11", "Of tomorrow?")
	editor := f.WithCampaignRole("editor@example.com", model.RoleAssignment{CampaignID: f.Campaign.ID, Role: model.Editor})
	editor.Get(rehearsePath+"/2026-12-11/0/task").Shows("#quiz", "Of tomorrow?")
	for _, visitor := range []*webtest.Visitor{
		f.Staff("teacher@example.com", f.Zhang.SchoolID, f.Zhang.Class), f.Staff("coordinator@example.com", f.Zhang.SchoolID),
		f.WithCampaignRole("observer@example.com", model.RoleAssignment{CampaignID: f.Campaign.ID, Role: model.Observer, District: "东区"}),
	} {
		visitor.Get(rehearsePath+"/2026-12-09/0/task").Shows("#quiz", "Of yesterday?")
		for _, day := range []string{"2026-12-10", "2026-12-11"} {
			visitor.Get(rehearsePath+"/"+day+"/0/task").Says("#quiz", "rehearsal.sample_question").
				Submit("#quiz", "answer_1", "A").Says("#scores", "task.scored")
			for _, page := range []string{day + "/0/me", day + "/0/task", "2026-12-20/0/task?day=" + day, "2026-12-20/0/mistakes"} {
				visitor.Get(rehearsePath+"/"+page).Is(http.StatusOK).Hides("Of today?", "Of tomorrow?", "tides", "Moon")
			}
		}
	}
}

func TestATasksPreviewRehearsesItInItsDivision(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, campaigns.Form{"divisions": "低年级=1-3,高年级=4-6"})
	last := f.Campaign.Last.String()
	f.SetTask(last, "For everyone?")
	f.Must(f.Tasks.Set(f.Ctx, access.Operator(), f.Campaign, tasks.Slot{Date: last, Division: "高年级"}, tasks.Edit{Form: tasks.Form{
		"task_credits": "3", "task_attempts": "2", "task_question_1": "For the older?", "task_options_1": "Yes\nNo", "task_right_1": "A",
		"task_explanation_1": "Because.",
	}, Answer: confirm.Anything()}))
	admin, preview := f.Administrator(), webtest.AdminTasksPath+"/"+last+"/preview"
	admin.Get(preview).Shows("#quiz", "For everyone?")
	admin.Get(preview+"?division=高年级").Shows("#quiz", "For the older?").Hides("Because.").
		Submit("#quiz", "answer_1", "A").Says("#scores", "task.scored", "Count", 13)
	admin.Get(preview+"?division=高年级&past=on").Shows("main", "Because.")
	for _, address := range []string{"?day=2030-01-01", "?day=soon", "?division=3", "/" + last + "/0/ranks", "/" + last + "/-1/me"} {
		admin.Get(rehearsePath + address).Is(http.StatusNotFound)
	}
}

func TestALongRehearsalStillFitsItsCookie(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, campaigns.Form{"reading_cap": "60"})
	admin, book := f.Administrator(), strings.Repeat("书", 60)
	page := admin.Get(rehearsePath + "?day=2026-12-01")
	for range 15 {
		page = admin.Get(page.Submit("main form", "book", book, "minutes", "5").Shows("#reading", book).Link("[rel=next]"))
	}
	page.Says("main", "me.in_a_row", "Count", 15)
}

func TestADraftIsRehearsedWithItsNoticesButKeepsItsTasksFromTeachers(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, campaigns.Form{"draft": "on"})
	f.SetTask("2026-12-09", "Of yesterday?")
	admin, teacher := f.Administrator(), f.Staff("teacher@example.com", f.Zhang.SchoolID, f.Zhang.Class)
	postNotice(admin, "Library week", "from", "2026-12-20", "to", "2026-12-21").Is(http.StatusOK)
	admin.Get(rehearsePath+"?day=2026-12-20").Shows("main", "Library week").Submit("main form").Says(".seal", "me.stamp")
	admin.Get(rehearsePath + "?day=2026-12-22").Hides("Library week")
	teacher.Get(rehearsePath+"?day=2026-12-20").Hides("Library week").Submit("main form").Says(".seal", "me.stamp")
	teacher.Get(rehearsePath+"/2026-12-09/0/task").Says("#quiz", "rehearsal.sample_question").Hides("Of yesterday?")
}

func TestARehearsalIgnoresAFreezeFinalResultsAndAPurge(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, campaigns.Form{"opens": "06:00", "closes": "21:00"})
	rehearse := func(email string) {
		editor := f.WithCampaignRole(email, model.RoleAssignment{CampaignID: f.Campaign.ID, Role: model.Editor})
		editor.Get(rehearsePath+"?day=2026-12-20").Submit("main form").Says(".stamped", "me.in_a_row", "Count", 20)
		for _, day := range []string{(f.Campaign.First - 1).String(), (f.Campaign.Last + 1).String()} {
			if page := editor.Get(rehearsePath + "?day=" + day).Is(http.StatusOK); page.Find(".stamp-button, .seal").Length() > 0 {
				t.Errorf("%s takes a check-in", day)
			}
		}
	}
	f.Change(f.Campaign, campaigns.Form{"publishing": "frozen", "frozen_at": "2026-12-10T08:00"})
	rehearse("frozen@example.com")
	f.Change(f.Campaign, campaigns.Form{"publishing": "live"})
	f.Clock.Set("2027-01-05T12:00:00+08:00")
	f.Finalise(f.Campaign)
	f.Must(f.Results.Purge(f.Ctx, access.Operator(), f.Campaign.ID, "read"))
	rehearse("purged@example.com")
}
