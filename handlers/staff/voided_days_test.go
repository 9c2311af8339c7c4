package staff_test

import (
	"net/http"
	"testing"

	"daka/handlers/webtest"
	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/core/ledger"
	"daka/services/domain/model"
	"daka/services/partner/partners"
	"daka/services/school/records"
	"daka/services/testkit/apptest"
	"daka/views"
)

const fairPlayPath = webtest.AdminPath + "/review"

// voidToday finds a student's unflagged class, and voids its check-ins of the 10th.
func voidToday(admin *webtest.Visitor, student model.Student) *webtest.Reply {
	class := admin.Get(admin.Get(fairPlayPath + "?school=" + views.ID(student.SchoolID)).Link("#places a"))
	return class.Submit("#void", "from", "2026-12-10", "to", "2026-12-10").Submit("#rule", "reason", "代打卡").IsAt(fairPlayPath)
}

func wantEarned(f webtest.Fixture, student model.Student, want int64) {
	f.T.Helper()
	record, err := f.Records.Record(f.Ctx, access.Operator(), f.Campaign, student.ID)
	f.Must(err)
	if record.History.Earned != want {
		f.T.Fatalf("%s has earned %d, want %d", student.Name, record.History.Earned, want)
	}
}

func voidAsFaked(f webtest.Fixture, admin *webtest.Visitor) *webtest.Reply {
	return admin.Get(webtest.StudentPath(f.Zhang)).Submit("#void", "entry", "2026-12-10 #1", "faked", "on", "reason", "代打卡")
}

func restoreVoided(f webtest.Fixture, admin *webtest.Visitor) *webtest.Reply {
	return admin.Get(webtest.StudentPath(f.Zhang)).Submit("#restore", "entry", "2026-12-10 #1", "reason", "申诉成立")
}

// voiders are the ways to void Zhang's check-in of the 10th for faking, each with the way to undo it.
var voiders = map[string]struct {
	void, undo func(f webtest.Fixture, admin *webtest.Visitor) *webtest.Reply
}{
	"a ruling": {
		void: func(f webtest.Fixture, admin *webtest.Visitor) *webtest.Reply { return voidToday(admin, f.Zhang) },
		undo: func(_ webtest.Fixture, admin *webtest.Visitor) *webtest.Reply {
			return admin.Get(fairPlayPath).Submit("#rulings form", "reason", "申诉成立")
		},
	},
	"a single void, restored": {void: voidAsFaked, undo: restoreVoided},
	"a single void, granted": {
		void: voidAsFaked,
		undo: func(f webtest.Fixture, admin *webtest.Visitor) *webtest.Reply {
			return admin.Get(webtest.StudentPath(f.Zhang)).Submit("#grant", "day", "2026-12-10", "reason", "申诉成立")
		},
	},
}

func TestAFamilyCannotCheckInADayThatWasVoidedForFaking(t *testing.T) {
	t.Parallel()
	for name, way := range voiders {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := webtest.NewFixture(t, campaigns.Form{"make_ups": "3", "base_credits": "10"})
			f.SetTask("2026-12-10", "Why?")
			admin, zhang := f.Administrator(), f.CheckedIn(f.Zhang)
			quiz := zhang.Get("/c/read/task")
			way.void(f, admin).Is(http.StatusOK)

			zhang.Post(webtest.CheckInPath).Says("#day-voided", "me.day_voided")
			quiz.Submit("#quiz", "answer_1", "B").Is(http.StatusConflict).Says(".alert", "error.day_voided")
			admin.Post(webtest.AdminPath+"/schools/1/class?class=向日葵班", "day", "2026-12-10", "student", views.ID(f.Zhang.ID)).
				Says(".alert", "error.class_day_voided")
			key, err := f.Partners.CreateKey(f.Ctx, access.Operator(), f.Campaign.ID, "App")
			f.Must(err)
			partner, err := f.Partners.Admit(f.Ctx, f.Campaign, key)
			f.Must(err)
			who := partners.Who{Code: f.Code(f.Zhang)}
			receipt, err := f.Partners.CheckIn(f.Ctx, partner, "", []partners.Item{{Who: who}, {Who: who, Score: new(int64(5))}})
			f.Must(err)
			for _, result := range receipt.Results {
				if result.Outcome != ledger.DayVoided {
					t.Errorf("a partner's item was %s", result.Outcome)
				}
			}
			f.CheckedIn(f.Li)
			wantEarned(f, f.Li, 10)

			f.Clock.Set("2026-12-11T08:00:00+08:00")
			if zhang.Get(webtest.MePath+"/progress").Find(`#make-ups [data-day="2026-12-10"]`).Length() > 0 {
				t.Error("the voided day is offered")
			}
			apptest.Refused(t, f.Checkins.MakeUp(f.Ctx, f.Campaign, f.Consenting(f.Zhang), "2026-12-10"), "day_voided")
			wantEarned(f, f.Zhang, 0)
			zhang.Get(webtest.MePath+"/days").Says("table.data small", "me.was_voided")
			way.undo(f, f.Administrator()).Is(http.StatusOK)
			wantEarned(f, f.Zhang, 10)
			if notes := zhang.Get(webtest.MePath + "/days").Find("table.data small"); notes.Length() > 0 {
				t.Errorf("the restored day says %q", notes.Text())
			}
		})
	}
}

func TestUndoingAVoidAsksAboutCreditsAddedSince(t *testing.T) {
	t.Parallel()
	for name, way := range voiders {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
				f := webtest.FixtureOn(t, app, campaigns.Form{"base_credits": "10"})
				admin := f.Administrator()
				add := func(day, credits, reason string) {
					admin.Get(webtest.StudentPath(f.Zhang)).Submit("#adjust", "day", day, "credits", credits, "reason", reason).Is(http.StatusOK)
				}
				add("2026-12-08", "100", "此前的奖励")
				f.CheckedIn(f.Zhang)
				f.Clock.Set("2026-12-10T13:00:00+08:00")
				way.void(f, admin)
				add("2026-12-10", "10", "补回")
				stale := way.undo(f, admin).Is(http.StatusConflict).Shows("#refunds", "张三丰", "补回").Hides("此前的奖励")
				add("2026-12-09", "3", "征文获奖")
				wantEarned(f, f.Zhang, 113)

				stale.Submit("#refunds").Is(http.StatusConflict)
				wantEarned(f, f.Zhang, 113)
				asked := way.undo(f, admin).Shows("#refunds", "补回", "征文获奖")
				asked.Find(`[name="take_back_1_2026-12-09_0"]`).RemoveAttr("checked")
				asked.Submit("#refunds").Is(http.StatusOK)
				wantEarned(f, f.Zhang, 113)
				admin.Get(webtest.StudentPath(f.Zhang)).Says("#day-2026-12-10 .items-baseline b", "me.credits", "Count", 10)
			})
		})
	}
}

func TestARestoredQuizHasItsOwnScoreOnce(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		f := webtest.FixtureOn(t, app, campaigns.Form{"base_credits": "10"})
		f.SetTask("2026-12-10", "Why?")
		admin := f.Administrator()
		f.CheckedIn(f.Zhang).Get("/c/read/task").Submit("#quiz", "answer_1", "B")
		restore := func(entry string) error {
			form := map[string]string{"entry": "2026-12-10 " + entry, "reason": "申诉成立"}
			return f.Records.Restore(f.Ctx, records.Correction{Actor: access.Operator(), Campaign: f.Campaign, StudentID: f.Zhang.ID, Form: form})
		}
		wantEarned(f, f.Zhang, 13)
		apptest.Refused(t, restore("#2"), "correction_not_restorable")
		record := admin.Get(webtest.StudentPath(f.Zhang)).Submit("#void", "entry", "2026-12-10 #2", "reason", "代答")
		wantEarned(f, f.Zhang, 10)
		admin.Get(record.Link(`#ledger a[href$="#restore"]`)).Submit("#restore", "reason", "申诉成立").
			Says(".notice", "done.correct_restore")
		wantEarned(f, f.Zhang, 13)
		voidToday(admin, f.Zhang)
		for _, entry := range []string{"#0", "#1", "#2", "#3", "#4", "#99"} {
			apptest.Refused(t, restore(entry), "correction_not_restorable")
		}
		admin.Get(fairPlayPath).Submit("#rulings form", "reason", "申诉成立")
		wantEarned(f, f.Zhang, 13)
		f.Settle()
		verified, err := f.BoardUpdater.VerifyLedger(f.Ctx, f.Campaign.ID)
		f.Must(err)
		if len(verified.Differences) > 0 {
			t.Errorf("verify found %q", verified.Differences)
		}
	})
}

func TestADecisionLeadsBackToItsClass(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	admin := f.Administrator()
	f.CheckedIn(f.Zhang)
	f.CheckedIn(f.Wang)
	admin.Get(voidToday(admin, f.Zhang).Link("#back-to-class")).Shows("h1", "一小 向日葵班")
	list := voidToday(admin, f.Wang)
	admin.Get(list.Link("#back-to-class")).Shows("h1", "二小 蒲公英班")
	admin.Get(list.Link("#rulings li:last-child a")).Shows("h1", "一小 向日葵班")
	reversed := list.Submit("#rulings li:last-child form", "reason", "申诉成立")
	admin.Get(admin.Get(reversed.Link("#back-to-class")).Link("#class-days")).Shows("main", "张三丰")
}
