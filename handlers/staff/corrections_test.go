package staff_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	"daka/handlers/webtest"
	"daka/services/boards/rankings"
	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/platform/editconflict"
	"daka/services/platform/sheet"
	"daka/services/school/records"
	"daka/services/testkit/apptest"
	"daka/views"
)

// onFourthDay runs a test on both stacks, on the fourth day of a campaign.
func onFourthDay(t *testing.T, settings campaigns.Form, test func(*testing.T, webtest.Fixture, *webtest.Visitor)) {
	t.Helper()
	settings["start"] = "2026-12-07"
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		f := webtest.FixtureOn(t, app, settings)
		test(t, f, f.Administrator())
	})
}

func TestDisqualifiedLeaderYieldsToTheRunnerUpEverywhere(t *testing.T) {
	t.Parallel()
	onFourthDay(t, campaigns.Form{"missed_day": "keep"}, func(t *testing.T, f webtest.Fixture, admin *webtest.Visitor) {
		f.History(f.Campaign, "一小,S7001,2026-12-08 08:00,50\n一小,S7002,2026-12-08 09:00,20\n")
		leader, runnerUp := f.Student(f.Consenting(f.Zhang)), f.Student(f.Consenting(f.Li))
		f.Settle()
		const closedDay = "/c/read/boards/students/2026-12-08"
		both := []string{"1 张*丰 一小 50", "2 李* 一小 20"}
		f.Visitor().Get(closedDay).HasRows(both...)

		before := admin.Get(webtest.StudentPath(f.Zhang))
		before.Submit("#disqualify", "reason", "代打卡").Says("main", "done.correct_disqualify").Says("main", "record.reason", "Reason", "代打卡")
		before.Submit("#disqualify", "reason", "again").Omits("record.reason", "Reason", "again")
		f.Visitor().Get(closedDay).Hides("张*丰") // before any job has run
		f.Settle()
		for period, path := range map[string]string{"overall": webtest.BoardPath, "2026-12-08": closedDay} {
			f.Visitor().Get(path).HasRows("1 李* 一小 20")
			api := f.Visitor().Get("/api/v1/campaigns/read/boards/students/"+period).Hides("张", `"rank":2`)
			export := f.CSV(func(out sheet.Writer) error {
				return f.BoardExports.Export(f.Ctx, access.Operator(), f.Campaign, rankings.Students, period, out, nil)
			})
			if !strings.Contains(api.Body, `"rank":1`) || !strings.Contains(export, "\n1,") || strings.Contains(export, "张") {
				t.Errorf("%s: the API has %s, and the export %s", period, api.Body, export)
			}
		}
		runnerUp.Get(webtest.RanksPath).Shows(`#ranks [data-span="overall"]`, "1 "+webtest.Text("me.credits", "Count", 20))
		f.Visitor().Get("/c/read/boards/schools/2026-12-08").HasRows("1 一小 20")
		leader.Post(webtest.CheckInPath).Is(http.StatusForbidden)

		admin.Get(webtest.StudentPath(f.Zhang)).Submit("#reinstate", "reason", "误判").Says(".notice", "done.correct_reinstate")
		f.Settle()
		f.Visitor().Get(closedDay).HasRows(both...)
	})
}

func TestCorrectedSchoolTakesTheCreditsAlong(t *testing.T) {
	t.Parallel()
	onFourthDay(t, campaigns.Form{"missed_day": "keep"}, func(_ *testing.T, f webtest.Fixture, admin *webtest.Visitor) {
		f.History(f.Campaign, "一小,S7001,2026-12-08 08:00,50\n一小,S7002,2026-12-08 09:00,20\n二小,S7003,2026-12-08 09:00,5\n")
		f.Settle()
		page := admin.Get(webtest.StudentPath(f.Zhang))
		page.Submit("#move", "class", "向日葵班", "reason", "x").Says("#move_class-error", "error.correction_same_class")
		page.Submit("#move", "school", "nowhere").Says("#move_school-error", "error.no_school")
		page.Submit("#move", "school", views.ID(f.Wang.SchoolID), "class", "蒲公英班", "student_no", "S7003", "reason", "转学").
			Is(http.StatusBadRequest).Says("#move_number-error", "error.number_taken").
			Submit("#move", "student_no", "").Shows("#who", "二小 · 蒲公英班 · "+webtest.Text("record.number", "Number", "S7001")).
			Shows("#changes", "一小 向日葵班 → 二小 蒲公英班")
		f.Settle()
		for _, period := range []string{"overall", "2026-12-08"} {
			f.Visitor().Get("/c/read/boards/schools/"+period).HasRows("1 二小 55", "2 一小 20")
		}
	})
}

func TestGrantedCheckinRestoresTheRunAndItsBonus(t *testing.T) {
	t.Parallel()
	settings := campaigns.Form{"bonus_every": "3", "bonus_credits": "5"}
	onFourthDay(t, settings, func(t *testing.T, f webtest.Fixture, admin *webtest.Visitor) {
		f.History(f.Campaign, "一小,S7001,2026-12-07 08:00,10\n一小,S7001,2026-12-09 08:00,10\n")
		page := admin.Get(webtest.StudentPath(f.Zhang)).Says("#why", "record.why_reset", "Date", "8 Dec").
			Says("#day-2026-12-07", "record.before_reset")
		link, _, _ := strings.Cut(page.Find("#day-2026-12-08 a").AttrOr("href", ""), "#")
		admin.Get(link).Submit("#grant", "reason", "家长有截图").
			Shows("#day-2026-12-08", webtest.Text("record.entry_attempt")+" +10",
				"10 Dec, 12:00:00 · "+webtest.Text("source.from_5")+" · admin@example.com", "家长有截图").
			Shows("#day-2026-12-09", webtest.Text("why.bonus", "Run", 3)+" +5").Says("#day-2026-12-09", "me.credits", "Count", 15).
			Says("#why", "record.why_unbroken")
		f.Settle()
		f.Visitor().Get(webtest.BoardPath).HasRows("1 " + webtest.Unnamed + " 一小 35")
		entries, err := f.DB.Entries(f.Ctx, f.Zhang.ID)
		f.Must(err)
		if granted := entries[1]; granted.MadeAt != granted.Day.Start(f.Campaign.Zone).UnixMilli() {
			t.Errorf("the granted check-in wasn't made on its day: %+v", granted)
		}
	})
}

func TestStudentChecksInAgainAfterAVoid(t *testing.T) {
	t.Parallel()
	onFourthDay(t, campaigns.Form{}, func(_ *testing.T, f webtest.Fixture, admin *webtest.Visitor) {
		student := f.CheckedIn(f.Zhang)
		page := admin.Get(webtest.StudentPath(f.Zhang)).Submit("#void", "entry", "2026-12-10 #1", "reason", "点错了孩子").
			Says("#day-2026-12-10", "me.credits", "Count", 0).Says("#day-2026-12-10", "record.voided").
			Says("#day-2026-12-10", "record.entry_void", "Place", 1)
		f.Settle()
		f.Visitor().Get(webtest.BoardPath).HasRows()
		student.Post(webtest.CheckInPath).Is(http.StatusOK)
		f.Settle()
		f.Visitor().Get(webtest.BoardPath).HasRows("1 张*丰 一小 10")
		page = admin.Get(page.Address)
		for _, entry := range []string{"2026-12-10 #1", "2026-12-10 #2", "2026-12-10 #4", "2026-12-10 #0", "2026-12-09 #1", ""} {
			page.Submit("#void", "entry", entry, "reason", "x").Is(http.StatusBadRequest).Says("#void_entry-error", "error.correction_no_entry")
		}
		f.WantEntries(f.Zhang, 3)
	})
}

func TestCorrectionSentManyTimesAppliesOnce(t *testing.T) {
	t.Parallel()
	onFourthDay(t, campaigns.Form{}, func(_ *testing.T, f webtest.Fixture, admin *webtest.Visitor) {
		page := admin.Get(webtest.StudentPath(f.Zhang))
		form := map[string]string{"day": "2026-12-10", "credits": "+7", "reason": "朗诵"}
		ctx := editconflict.WithForm(f.Ctx, editconflict.Values{editconflict.Field: editconflict.Seen(records.LedgerState(0))})
		var senders sync.WaitGroup
		for range 8 {
			senders.Go(func() {
				_ = f.Records.Adjust(ctx, records.Correction{
					Actor: access.Operator(), Campaign: f.Campaign, StudentID: f.Zhang.ID, Form: form,
				})
			})
		}
		senders.Wait()
		refused := page.Submit("#adjust", "credits", "−9", "reason", "朗诵").Is(http.StatusConflict).Says("#adjust", "error.correction_stale")
		f.WantEntries(f.Zhang, 1)
		refused.Submit("#adjust").Shows("#day-2026-12-10", webtest.Text("record.entry_adjustment")+" −9").
			Says("#day-2026-12-10", "me.credits", "Count", 0).Says("#day-2026-12-10", "status.pending").Says("#day-2026-12-10", "record.floored")
	})
}

func TestRefusedCorrectionsNameTheirCause(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	f.CheckedIn(f.Zhang)
	page := f.Administrator().Get(webtest.StudentPath(f.Zhang))
	for _, c := range []struct{ form, field, value, want string }{
		{"adjust", "day", "2026-12-11", webtest.Text("error.correction_future")},
		{"adjust", "day", "2026-11-30", webtest.Text("error.correction_outside", "First", "2026-12-01", "Last", "2026-12-31")},
		{"adjust", "day", "Tuesday", webtest.Text("error.bad_date", "Value", "Tuesday")},
		{"adjust", "credits", "0", webtest.Text("error.correction_credits", "Max", 1000000)},
		{"adjust", "credits", "-1000001", webtest.Text("error.correction_credits", "Max", 1000000)},
		{"adjust", "reason", " ", webtest.Text("error.required")},
		{"grant", "day", "2026-12-10", webtest.Text("error.correction_checked_in")},
		{"move", "reason", "", webtest.Text("error.required")},
		{"disqualify", "reason", strings.Repeat("长", 201), webtest.Text("error.too_long", "Max", 200)},
	} {
		f.Case(fmt.Sprintf("%s %s=%.12s", c.form, c.field, c.value), func(_ *testing.T) {
			page.Submit("#"+c.form, "credits", "5", "reason", "x", c.field, c.value).
				Is(http.StatusBadRequest).Shows("#"+c.form+"_"+c.field+"-error", c.want)
		})
	}
	f.WantEntries(f.Zhang, 1)
}

func TestRecordShowsWhichAttemptCountsAndWhatLiesOutside(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	f.History(f.Campaign, "一小,S7001,2026-12-01 07:00,3\n一小,S7001,2026-12-09 08:00,4\n一小,S7001,2026-12-09 23:30,15\n")
	f.Change(f.Campaign, campaigns.Form{"start": "2026-12-05"})
	f.Administrator().Get(webtest.StudentPath(f.Zhang)).Says("#who", "record.never_signed_in").
		Shows("#day-2026-12-09", webtest.Text("record.entry_attempt")+" +4 08:00:00",
			webtest.Text("record.entry_attempt")+" +15 "+webtest.Text("record.best")+" 23:30:00 · "+webtest.Text("source.from_2")).
		Says("#day-2026-12-09", "me.credits", "Count", 15).
		Shows("#day-2026-12-01", webtest.Text("record.entry_attempt")+" +3").Says("#day-2026-12-01", "record.unscored")
}

func TestTeachersLookAndCoordinatorsCorrect(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	teacher, coordinator := f.Staff("t@example.com", f.Zhang.SchoolID, "向日葵班"), f.Staff("c@example.com", f.Zhang.SchoolID)
	teacher.Get(webtest.StudentPath(f.Zhang)).Is(http.StatusOK).Hides("/adjust", "#grant")
	for _, action := range []string{"/adjust", "/grant", "/void", "/move", "/disqualify", "/reinstate"} {
		teacher.Post(webtest.StudentPath(f.Zhang) + action).Is(http.StatusForbidden)
		coordinator.Post(webtest.StudentPath(f.Wang) + action).Is(http.StatusForbidden)
	}
	coordinator.Get(webtest.StudentPath(f.Wang)).Is(http.StatusForbidden)
	coordinator.Get("/admin/audit").Is(http.StatusForbidden)
	coordinator.Post(webtest.StudentPath(f.Zhang)+"/disqualify", "reason", "x").Is(http.StatusForbidden)
	page := coordinator.Get(webtest.StudentPath(f.Zhang)).Hides("二小", "/disqualify")
	page.Submit("#move", "school", views.ID(f.Wang.SchoolID), "class", "新班", "reason", "x").Is(http.StatusForbidden)
	page.Submit("#move", "class", "新班", "reason", "x").Shows("#who", "一小 · 新班")
	teacher.Get(webtest.StudentPath(f.Zhang)).Is(http.StatusForbidden)
}
