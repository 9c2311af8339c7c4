package site_test

import (
	"encoding/xml"
	"fmt"
	"net/http"
	"testing"
	"time"

	"daka/handlers/webtest"
	"daka/services/activity/tasks"
	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/platform/confirm"
	"daka/services/testkit/apptest"
)

var readingSettings = campaigns.Form{"reading_cap": "60", "goal": "minutes", "goal_each": "50", "goal_city": "1000"}

func TestACheckInNotesReadingForTheShelfAndTheGoalsButNotTheRanks(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		f := webtest.FixtureOn(t, app, readingSettings)
		phone := f.Student(f.Consenting(f.Zhang))
		oldTab := phone.Get(webtest.MePath)
		refused := oldTab.Submit(webtest.CheckInForm, "book", "《<b>小王子》", "minutes", "61").Shows("#minutes-error", "60").Shows(".today", "+10")
		refused.Submit("#reading form", "minutes", "40").Says("#reading", "reading.noted", "Title", "“<b>小王子”", "Count", 40).
			Says("#next", "album.fresh", "Name", webtest.Text("motif.book"))
		oldTab.Submit(webtest.CheckInForm, "book", "昨天的书").Shows("#reading", "小王子")
		f.Student(f.Consenting(f.Wang)).Post(webtest.CheckInPath, "minutes", "5")

		yesterdays := phone.Get(webtest.MePath)
		f.Clock.Advance(24 * time.Hour)
		phone.Get(webtest.MePath).Submit(webtest.CheckInForm).Says("#reading", "reading.ask_minutes", "Title", "“<b>小王子”").
			Submit("#reading form", "minutes", "20")
		yesterdays.Submit("#reading form", "minutes", "60").Says("main", "error.reading_other_day")
		phone.Get(webtest.MePath+"/books").Shows("#shelf", "<b>小王子 "+webtest.Text("reading.spent", "Count", 2, "Minutes", 60))
		f.Clock.Advance(time.Minute)
		f.Settle()
		phone.Get(webtest.ProgressPath).Says(`[data-goal="lanterns"]`, "goal_words.minutes", "Done", 60, "Target", 100).
			Says(`[data-goal="skyline"]`, "goal_words.minutes", "Done", 65, "Target", 1000)
		f.Visitor().Get("/c/read/boards/schools/week").HasRows("1 一小 20", "2 二小 10")

		teacher := f.Staff("teacher@example.com", f.Zhang.SchoolID, "向日葵班")
		teacher.Get("/admin/campaigns/read/schools/1/class-goal?class=向日葵班").Says("main", "goal_words.minutes", "Done", 60, "Target", 100).
			Hides("张三丰", "小王子")
		for _, path := range []string{"/c/read", "/embed/read/goal"} {
			f.Visitor().Get(path).Says(".goal", "goal_words.minutes", "Done", 65, "Target", 1000).Hides("小王子")
		}
		phone.Get(webtest.MePath+"/data").Shows("#readings", "小王子")
		phone.Get(webtest.MePath+"/data.json").Shows("body", "小王子", `"minutes": 40`)
	})
}

func TestMinutesFollowAVoidAMergerAndADeletion(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		f := webtest.FixtureOn(t, app, readingSettings)
		expect := func(minutes int) {
			t.Helper()
			f.Clock.Advance(time.Minute)
			f.Settle()
			f.Visitor().Get("/embed/read/goal").Says(".goal", "goal_words.minutes", "Done", minutes, "Target", 1000)
		}
		for minutes, student := range map[string]model.Student{"30": f.Zhang, "20": f.Li, "5": f.Wang} {
			f.Student(f.Consenting(student)).Post(webtest.CheckInPath, "book", "书"+minutes, "minutes", minutes)
		}
		expect(55)
		f.Administrator().Get(webtest.StudentPath(f.Wang)).Submit("#void", "entry", "2026-12-10 #1", "reason", "a").Is(http.StatusOK)
		expect(50)
		f.Student(f.Wang).Post(webtest.CheckInPath)
		expect(55)
		f.Must(f.Records.Merge(f.Ctx, access.Operator(), f.Campaign.ID, f.Zhang.ID, f.Li.ID, confirm.Anything()))
		expect(35)
		f.Must(f.Students.Delete(f.Ctx, f.Li, true))
		expect(5)
		if left := webtest.NewTables(t, app).Counts()["readings"]; left != 1 {
			t.Errorf("%d readings are left", left)
		}
	})
}

func TestAGoalOfCheckInsStandsStillInAFreeze(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	phone := f.CheckedIn(f.Zhang)
	f.Clock.Advance(time.Minute)
	f.Change(f.Campaign, campaigns.Form{"publishing": "frozen"})
	f.CheckedIn(f.Li)
	f.Settle()
	phone.Get(webtest.ProgressPath).Says(`[data-goal="lanterns"]`, "goal_words.checkins", "Done", 1, "Target", 40).
		Says(`[data-goal="skyline"]`, "goal_words.checkins", "Done", 1, "Target", 60)
	f.Change(f.Campaign, campaigns.Form{"goal": "off"})
	phone.Get(webtest.MePath).Hides(`id="goals"`)
}

func TestAnEditorRenamesAddsAndRemovesBadges(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	phone, editor := f.CheckedIn(f.Zhang), f.WithCampaignRole("editor@example.com",
		model.RoleAssignment{CampaignID: f.Campaign.ID, Role: model.Editor})
	form := editor.Get("/admin/campaigns/read/badges")
	form.Submit("#badges", "badge_name_1", "<起步>", "badge_remove_2", "on",
		"badge_name_14", "两天", "badge_motif_14", "fish", "badge_need_14", "2").Says(".notice", "done.saved")
	phone.Get(webtest.MePath+"/badges").Shows("[data-earned]", "<起步>").Omits("motif.leaf").Omits("motif.swallow")
	phone.Get(webtest.MePath).Says("#next", "album.next", "Name", "两天")
	form.Submit("#badges", "badge_need_3", "8").Is(http.StatusConflict)
}

func TestASixMonthCampaignsPageIsNoLongerThanAMonths(t *testing.T) {
	t.Parallel()
	lengths := map[string]int{}
	for _, start := range []string{"2026-11-11", "2026-06-11"} {
		f := webtest.NewFixture(t, campaigns.Form{"start": start, "end": "2026-12-10"})
		var history string
		for day := f.Campaign.First; day < f.Campaign.Last; day++ {
			history += fmt.Sprintf("一小,S7001,%s,10\n", day)
		}
		f.History(f.Campaign, history)
		f.Settle()
		phone := f.Student(f.Consenting(f.Zhang))
		lengths[start] = phone.Get(webtest.MePath).Find("main tr, main li, main p").Length()
		if rows, days := phone.Get(webtest.MePath+"/days").Find("#days tbody tr").Length(), f.Campaign.DaysInAll(); rows != days {
			t.Errorf("all %d days are %d rows", days, rows)
		}
	}
	if lengths["2026-06-11"] > lengths["2026-11-11"] {
		t.Errorf("the pages have %v lines", lengths)
	}
}

func TestAKeepsakeHoldsNoCodeAndANameOnlyByChoice(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, campaigns.Form{"title": "<读> & 写", "start": "2026-12-10", "end": "2026-12-10"})
	phone := f.CheckedIn(f.Zhang)
	f.Clock.Advance(48 * time.Hour)
	f.Finalise(f.Campaign)
	f.Settle()
	for query, text := range map[string]string{"certificate=0": webtest.Text("keepsake.days", "Count", 1),
		"certificate=1": webtest.Text("certificate.title")} {
		f.Case(query, func(_ *testing.T) {
			picture := phone.Get(webtest.MePath+"/keepsake.svg?"+query).Shows("svg", "<读> & 写", text)
			picture.Hides("张三丰", "一小", "向日葵班", "/certificates/", f.Code(f.Zhang)[:5])
			picture.HasHeader("Content-Type", "image/svg+xml; charset=utf-8")
			picture.HasHeader("Cache-Control", "private, no-store")
			f.Must(xml.Unmarshal([]byte(picture.Body), new(any)))
			phone.Get(webtest.MePath+"/keepsake.svg?name=on&"+query).Shows("svg", "张三丰")
		})
	}
	phone.Get(phone.Get(webtest.MePath+"/certificate").Find("#keepsake").AttrOr("href", "")).Says("#naming", "keepsake.unnamed")
}

func TestAChildGoesOverAMistakeForNoCredit(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, campaigns.Form{"checking_in": "task"})
	const file = "date,question,answer,explanation,A,B,C\n2026-12-10,哪些是行星,AC,月亮是卫星,火星,月亮,金星\n"
	_, err := f.Tasks.ImportFile(f.Ctx, access.Operator(), f.Campaign, tasks.File{Content: []byte(file)})
	f.Must(err)
	phone := f.Student(f.Consenting(f.Zhang))
	phone.Get(webtest.MePath).Says("a.stamp-button", "task.begin").Hides("/checkin")
	quiz := phone.Post(webtest.CheckInPath).Says("main", "warning.task_first").Hides("月亮是卫星")
	version := quiz.Find(`[name="version"]`).AttrOr("value", "")
	phone.Post("/c/read/task", "day", "2026-12-10", "version", version, "attempt", "1", "answer_1", "A", "answer_1", "B").
		Says("#scores", "task.scored", "Count", 10)
	phone.Get(webtest.MePath+"/mistakes").Says("main", "mistakes.none")
	phone.Get(webtest.MePath+"/data.json").Shows("body", "哪些是行星", `"letters": ""`).Hides("金星")

	f.Clock.Advance(24 * time.Hour)
	phone.Get(webtest.MePath+"/data.json").Shows("body", `"letters": "AB"`)
	phone.Get(webtest.MePath+"/mistakes").Shows("#practice", "哪些是行星").Hides("月亮是卫星")
	sent := webtest.MePath + "/mistakes?version=" + phone.Get(webtest.MePath+"/mistakes").Find(`[name="version"]`).AttrOr("value", "")
	phone.Get(sent).Says("#practice", "error.task_unanswered")
	phone.Get(sent+"0&answer_1=A").Says(".alert", "error.practice_changed").Hides("月亮是卫星")
	phone.Get(webtest.MePath+"/mistakes?answer_1=A&answer_1=C").Shows("main", "月亮是卫星").Says("main", "mistakes.right")
	f.WantEntries(f.Zhang, 1)

	form := f.Administrator().Get("/admin/campaigns/read/tasks/2026-12-10")
	preview := form.Submit("#task", "task_right_1", "AB").Says(".alert", "error.task_remarks", "Count", 1, "Gain", 1)
	f.WantEntries(f.Zhang, 1)
	for range 2 {
		preview.Submit("#task").Says(".notice", "done.task_saved")
	}
	f.WantEntries(f.Zhang, 3)
	phone.Get("/c/read/task?day=2026-12-10").Says("#scores", "task.scored", "Count", 12).Says("#scores", "task.remarked")
}
