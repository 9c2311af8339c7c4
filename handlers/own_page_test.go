package handlers_test

import (
	"strings"
	"testing"

	"daka/services/core/access"
	"daka/services/core/campaigns"
)

func TestEachMakeUpDaySaysWhatItWouldChange(t *testing.T) {
	t.Parallel()
	f := newFixture(t, campaigns.Form{"make_ups": "2"})
	f.History(f.campaign, "一小,S7001,2026-12-01,10\n一小,S7001,2026-12-08,10\n")
	page := f.checkedIn(f.zhang).Get(mePath).
		Shows(`[data-day="2026-12-04"]`, "Overall credits stay 10", "Days in a row stay 1", "Earned in all 30 → 40", "doesn't mend").
		Shows(`[data-day="2026-12-09"]`, "Overall credits 10 → 30", "Days in a row 1 → 3", "leaves 1")
	page.Submit(`[data-day="2026-12-09"] details form`).Shows(".notice", "9 Dec is made up").
		Shows("#totals", "Overall credits 30", "Earned in all 40", "Days in a row 3", "no check-in on 7 Dec")
}

func TestAChildWhoCameTodayHasMissedNothing(t *testing.T) {
	t.Parallel()
	f := newFixture(t, nil)
	page := f.checkedIn(f.zhang).Get(mePath).Hides("Earned in all", "no check-in on")
	if missed := page.Find(`.calendar [data-status="missed"]`).Length(); missed > 0 || strings.Contains(page.Text("#days"), "Missed") {
		t.Errorf("%d days are marked as missed: %s", missed, page.Text("#days"))
	}
}

func TestOnlySomeoneWhoLeadsAloneIsFirst(t *testing.T) {
	t.Parallel()
	f := newFixture(t, nil)
	zhang := f.checkedIn(f.zhang)
	f.Settle()
	zhang.Get(mePath).Shows("#ranks", "You are first of 1")
	f.checkedIn(f.li).Get(mePath).Shows("#ranks", "You share first place")
	f.Settle()
	zhang.Get(mePath).Shows("#ranks", "You share first place, among 2")
}

func TestAQuizMarksTheAttemptThatCounts(t *testing.T) {
	t.Parallel()
	f := newFixture(t, nil)
	f.setTask("2026-12-10", "What pulls?")
	child := f.Student(f.Consenting(f.zhang))
	child.Get(taskPath).Submit("#quiz", "answer_1", "B").Submit("#quiz", "answer_1", "A").
		Shows("#scores .earned", "Attempt 1: 13 credits (counts)")
	child.Get("/c/read/rules").Shows("main", "quiz", "best attempt counts")
}

func TestAClaimIsAnnouncedOnceAndMentionedBeforeADeletion(t *testing.T) {
	t.Parallel()
	f := newFixture(t, nil)
	offerReward(f.App, f.campaign, nil)
	child := f.checkedIn(f.zhang)
	shelf := child.Get(shelfPath).Shows("#reward-1 details", "张三丰 goes from 10 to 6")
	claimed := shelf.Submit("details "+claimForm).Shows(".notice", "It's yours")
	child.Get(mePath+"/delete").Shows("main", "still waiting to be picked up: 书签")

	f.Must(f.Rewards.Cancel(f.Ctx, access.Operator(), f.campaign.ID, 1))
	child.Get(claimed.Address).Hides("yours!")
	shelf.Submit(claimForm).Hides("yours!").Shows("#balance", "Balance 10")
	child.Get(mePath + "/delete").Hides("书签")
}
