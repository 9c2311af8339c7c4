package staff_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"daka/handlers/webtest"
	"daka/services/activity/rewards"
	"daka/services/testkit/apptest"
	"daka/views"
)

const handOverForm = `form[action*="/hand-over"]`

func TestAnUndoneTickHoldsItsRewardUntilTheCreditsAreEarned(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		f := webtest.FixtureOn(t, app, nil)
		webtest.OfferReward(f.App, f.Campaign, nil)
		teacher, phone := f.Staff("t@example.com", f.Li.SchoolID, f.Li.Class), f.Student(f.Consenting(f.Li))
		class := teacher.Get("/admin/campaigns/read/classes").Submit("#record", "student", views.ID(f.Li.ID))
		phone.Post(webtest.ClaimPath)
		oldTab := teacher.Get(webtest.AdminClaimsPath)
		teacher.Get(webtest.AdminClaimsPath+"?status=on_hold").Says(".empty", "claim.none_found")
		f.CheckedIn(f.Zhang).Post(webtest.ClaimPath)
		teacher.Get(webtest.AdminPath).Says("#todo-claims", "waiting.claims", "Count", 2)

		class.Submit("#untick form").Says(".notice", "done.class_unticked").Says("main", "warning.claim_unpaid", "Name", "李四")
		oldTab.Submit(handOverForm).Is(http.StatusConflict).Says(".alert", "error.claim_unpaid", "Count", 4)
		teacher.Get(webtest.AdminClaimsPath+"?status=on_hold").Says("#claims", "error.claim_unpaid", "Count", 4).Hides("/hand-over", "张三丰")
		teacher.Get(webtest.AdminClaimsPath+"/export").Shows("body", ",claim_id,on_hold", ",1,yes").Hides(",2,yes")
		phone.Get(webtest.RewardsPath).Says("main", "claim.lacking", "Count", 4)
		teacher.Get(webtest.AdminPath).Says("#todo-claims", "waiting.claims", "Count", 2) // as the list that it links to

		phone.Post(webtest.CheckInPath)
		teacher.Get(webtest.AdminClaimsPath+"?q=李四").Submit(handOverForm).Says(".notice", "done.claim_handed_over")
	})
}

func TestAnUndoneTickHoldsARewardWhoseConditionIsLost(t *testing.T) {
	t.Parallel()
	for field, lacking := range map[string]string{"min_days": "days", "min_run": "run"} {
		t.Run(field, func(t *testing.T) {
			t.Parallel()
			apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
				f := webtest.FixtureOn(t, app, nil)
				f.History(f.Campaign, "一小,S7002,2026-12-09 08:00:00,10\n")
				webtest.OfferReward(f.App, f.Campaign, rewards.Form{"cost": "0", field: "2"})
				require := func(days string) {
					f.Administrator().Get(webtest.AdminPath+"/rewards/1").Submit("#reward", field, days).Is(http.StatusOK)
				}
				teacher, phone := f.Staff("t@example.com", f.Li.SchoolID, f.Li.Class), f.Student(f.Consenting(f.Li))
				class := teacher.Get("/admin/campaigns/read/classes").Submit("#record", "student", views.ID(f.Li.ID))
				phone.Post(webtest.ClaimPath).Says("main", "claim.made")
				require("5")
				oldTab := teacher.Get(webtest.AdminClaimsPath).Omits("error.claim_lacks_" + lacking)

				class.Submit("#untick form").Says("main", "warning.claim_unmet", "Name", "李四")
				oldTab.Submit(handOverForm).Is(http.StatusConflict).Says(".alert", "error.claim_lacks_"+lacking)
				teacher.Get(webtest.AdminClaimsPath+"?status=on_hold").Says("#claims", "error.claim_lacks_"+lacking).Hides("/hand-over")
				phone.Get(webtest.RewardsPath).Says("main", "claim.lacking_"+lacking)

				require("1")
				phone.Get(webtest.RewardsPath).Omits("claim.lacking_" + lacking)
				require("5")
				phone.Post(webtest.CheckInPath)
				teacher.Get(webtest.AdminClaimsPath).Submit(handOverForm).Says(".notice", "done.claim_handed_over")
			})
		})
	}
}

func TestWhateverPutsAClaimOnHoldSaysSo(t *testing.T) {
	t.Parallel()
	record := func(form string, fields ...string) func(webtest.Fixture, *webtest.Visitor) *webtest.Reply {
		return func(f webtest.Fixture, admin *webtest.Visitor) *webtest.Reply {
			return admin.Get(webtest.StudentPath(f.Zhang)).Submit(form, append(fields, "reason", "A test")...)
		}
	}
	for name, c := range map[string]struct {
		change           func(webtest.Fixture, *webtest.Visitor) *webtest.Reply
		warning, refusal string
	}{
		"a void": {change: record("#void", "entry", "2026-12-10 #1"), warning: "claim_unpaid", refusal: "claim_unpaid"},
		"a deduction": {
			change: record("#adjust", "day", "2026-12-10", "credits", "-1"), warning: "claim_unpaid", refusal: "claim_unpaid",
		},
		"a disqualification": {change: record("#disqualify"), warning: "claim_of_disqualified", refusal: "claim_of_disqualified"},
		"a re-marking": {
			change: func(_ webtest.Fixture, admin *webtest.Visitor) *webtest.Reply {
				return admin.Get(todaysTaskPath).Submit("#task", "task_right_1", "A").Submit("#task")
			},
			warning: "claims_on_hold", refusal: "claim_unpaid",
		},
		"a re-marking by a file with a skipped row": {
			change: func(_ webtest.Fixture, admin *webtest.Visitor) *webtest.Reply {
				file := []byte("Quiz of the week\ndate,question,answer,A,B\n2026-12-10,What pulls?,A,Wind,Moon\n")
				digest := admin.Upload(webtest.AdminTasksPath, "file", file).Find(`#import [name="_confirm"]`).AttrOr("value", "")
				return admin.Upload(webtest.AdminTasksPath, "file", file, "_confirm", digest).Shows("main", "Quiz of the week")
			},
			warning: "claims_on_hold", refusal: "claim_unpaid",
		},
		"a ruling": {
			change: func(f webtest.Fixture, admin *webtest.Visitor) *webtest.Reply {
				return admin.Get(fmt.Sprint(reviewPath, "/schools/", f.Zhang.SchoolID)).Submit("#void", "from", "2026-12-10", "flagged", "").
					Submit("#rule", "reason", "A test")
			},
			warning: "claims_on_hold", refusal: "claim_unpaid",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := withAnsweredTask(t)
			webtest.OfferReward(f.App, f.Campaign, rewards.Form{"cost": "13"})
			f.Student(f.Zhang).Post(webtest.ClaimPath).Says("main", "claim.made")
			f.Clock.Advance(time.Minute)
			f.Settle()
			admin := f.Administrator()
			oldTab := admin.Get(webtest.AdminClaimsPath)
			c.change(f, admin).Is(http.StatusOK).Says("main", "warning."+c.warning)
			oldTab.Submit(handOverForm).Is(http.StatusConflict).Says(".alert", "error."+c.refusal)
			admin.Get(webtest.AdminClaimsPath+"?status=on_hold").Shows("#claims", "张三丰")
		})
	}
}

func TestCreditsPayForWhatWasHandedOverAndThenForTheOldestClaim(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	webtest.OfferReward(f.App, f.Campaign, rewards.Form{"cost": "3", "per_student": "3"})
	phone, admin := f.CheckedIn(f.Zhang), f.Administrator()
	for range 3 {
		phone.Get(webtest.RewardsPath).Submit(webtest.ClaimForm)
	}
	deduct := func(credits string) *webtest.Reply {
		return admin.Get(webtest.StudentPath(f.Zhang)).Submit("#adjust", "day", "2026-12-10", "credits", credits, "reason", "A test")
	}
	admin.Post(webtest.AdminClaimsPath + "/3/hand-over").Is(http.StatusOK)
	deduct("-1").Omits("warning.claim_unpaid")
	deduct("-2").Says("main", "warning.claim_unpaid")
	admin.Post(webtest.AdminClaimsPath+"/2/hand-over").Says(".alert", "error.claim_unpaid", "Count", 2)
	admin.Post(webtest.AdminClaimsPath + "/1/hand-over").Is(http.StatusOK)
	admin.Post(webtest.AdminClaimsPath + "/2/cancel").Is(http.StatusOK)
	deduct("-5").Says("main", "warning.overdrawn", "Count", -4)
}
