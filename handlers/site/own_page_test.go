package site_test

import (
	"strings"
	"testing"

	"daka/handlers/webtest"
	"daka/services/core/access"
	"daka/services/core/campaigns"
)

func TestEachMakeUpDaySaysWhatItWouldChange(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, campaigns.Form{"make_ups": "2"})
	f.History(f.Campaign, "一小,S7001,2026-12-01,10\n一小,S7001,2026-12-08,10\n")
	page := f.CheckedIn(f.Zhang).Get(webtest.MePath).
		Shows(`[data-day="2026-12-04"]`, "Overall credits stay 10", "Days in a row stay 1", "Earned in all 30 → 40", "doesn't mend").
		Shows(`[data-day="2026-12-09"]`, "Overall credits 10 → 30", "Days in a row 1 → 3", "leaves 1")
	page.Submit(`[data-day="2026-12-09"] details form`).Shows(".notice", "9 Dec is made up").
		Shows("#totals", "Overall credits 30", "Earned in all 40", "Days in a row 3", "no check-in on 7 Dec")
}

func TestAChildWhoCameTodayHasMissedNothing(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	page := f.CheckedIn(f.Zhang).Get(webtest.MePath).Hides("Earned in all", "no check-in on")
	if missed := page.Find(`.calendar [data-status="missed"]`).Length(); missed > 0 || strings.Contains(page.Text("#days"), "Missed") {
		t.Errorf("%d days are marked as missed: %s", missed, page.Text("#days"))
	}
}

func TestOnlySomeoneWhoLeadsAloneIsFirst(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	zhang := f.CheckedIn(f.Zhang)
	f.Settle()
	zhang.Get(webtest.MePath).Shows("#ranks", "You are first of 1")
	f.CheckedIn(f.Li).Get(webtest.MePath).Shows("#ranks", "You share first place")
	f.Settle()
	zhang.Get(webtest.MePath).Shows("#ranks", "You share first place, among 2")
}

func TestAQuizMarksTheAttemptThatCounts(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	f.SetTask("2026-12-10", "What pulls?")
	child := f.Student(f.Consenting(f.Zhang))
	child.Get(webtest.TaskPath).Submit("#quiz", "answer_1", "B").Submit("#quiz", "answer_1", "A").
		Shows("#scores .earned", "Attempt 1: 13 credits (counts)")
	child.Get("/c/read/rules").Shows("main", "quiz", "best attempt counts")
}

func TestAClaimIsAnnouncedOnceAndMentionedBeforeADeletion(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	webtest.OfferReward(f.App, f.Campaign, nil)
	child := f.CheckedIn(f.Zhang)
	shelf := child.Get(webtest.RewardsPath).Shows("#reward-1 details", "张三丰 goes from 10 to 6")
	claimed := shelf.Submit("details "+webtest.ClaimForm).Shows(".notice", "It's yours")
	child.Get(webtest.MePath+"/delete").Shows("main", "still waiting to be picked up: 书签")

	f.Must(f.Rewards.Cancel(f.Ctx, access.Operator(), f.Campaign.ID, 1))
	child.Get(claimed.Address).Hides("yours!")
	shelf.Submit(webtest.ClaimForm).Hides("yours!").Shows("#balance", "Balance 10")
	child.Get(webtest.MePath + "/delete").Hides("书签")
}
