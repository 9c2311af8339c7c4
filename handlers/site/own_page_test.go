package site_test

import (
	"strings"
	"testing"
	"time"

	"daka/handlers/webtest"
	"daka/services/core/access"
	"daka/services/core/campaigns"
)

func TestEachMakeUpDaySaysWhatItWouldChange(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, campaigns.Form{"make_ups": "2"})
	f.History(f.Campaign, "一小,S7001,2026-12-01,10\n一小,S7001,2026-12-08,10\n")
	page := f.CheckedIn(f.Zhang).Get(webtest.ProgressPath).
		Says(`[data-day="2026-12-04"]`, "make_up.overall_stays", "Now", 10).Says(`[data-day="2026-12-04"]`, "make_up.run_stays", "Now", 1).
		Says(`[data-day="2026-12-04"]`, "make_up.earned", "Now", 30, "Then", 40).Says(`[data-day="2026-12-04"]`, "make_up.mends_nothing").
		Says(`[data-day="2026-12-09"]`, "make_up.overall", "Now", 10, "Then", 30).
		Says(`[data-day="2026-12-09"]`, "make_up.run", "Now", 1, "Then", 3).Says(`[data-day="2026-12-09"]`, "make_up.question", "Count", 1)
	page.Submit(`[data-day="2026-12-09"] details form`).Says(".notice", "done.made_up", "Name", "9 Dec").
		Shows("#totals", webtest.Text("me.overall")+" 30", webtest.Text("record.earned")+" 40", webtest.Text("me.run")+" 3").
		Says("#totals", "me.was_reset", "Date", "7 Dec")
}

func TestAChildWhoCameTodayHasMissedNothing(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	page := f.CheckedIn(f.Zhang).Get(webtest.ProgressPath).Omits("record.earned").Omits("make_up.earned").Omits("me.was_reset")
	if missed := page.Find(`.calendar [data-status="missed"]`).Length(); missed > 0 ||
		strings.Contains(page.Text("#days"), webtest.Text("status.missed")) {
		t.Errorf("%d days are marked as missed: %s", missed, page.Text("#days"))
	}
}

func TestOnlySomeoneWhoLeadsAloneIsFirst(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	zhang := f.CheckedIn(f.Zhang)
	f.Settle()
	zhang.Get(webtest.RanksPath).Says("#ranks", "me.leading", "Total", 1)
	f.CheckedIn(f.Li).Get(webtest.RanksPath).Says("#ranks", "me.leading_tied")
	f.Settle()
	zhang.Get(webtest.RanksPath).Says("#ranks", "me.leading_tied", "Total", 2)
}

func TestAQuizMarksTheAttemptThatCounts(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	f.SetTask("2026-12-10", "What pulls?")
	child := f.Student(f.Consenting(f.Zhang))
	child.Get(webtest.TaskPath).Submit("#quiz", "answer_1", "A").Submit("#quiz", "answer_1", "B").
		Shows("#scores .earned", webtest.Text("task.scored", "Number", 2, "Count", 13)+" "+webtest.Text("task.counts"))
	child.Get("/c/read/rules").Says("main", "rules.quiz")
	f.Clock.Advance(24 * time.Hour)
	child.Get(webtest.TaskPath+"?day=2026-12-10").Says("[data-right]", "task.chosen").Says("[data-attempt]", "task.of_attempt", "Number", 2)
}

func TestAClaimIsAnnouncedOnceAndMentionedBeforeADeletion(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	webtest.OfferReward(f.App, f.Campaign, nil)
	child := f.CheckedIn(f.Zhang)
	shelf := child.Get(webtest.RewardsPath).Says("#reward-1 details", "reward.claim_question", "Name", "张三丰", "Now", 10, "Then", 6)
	claimed := shelf.Submit("details "+webtest.ClaimForm).Says(".notice", "claim.made")
	child.Get(webtest.MePath+"/delete").Says("main", "claim.lost_by_deletion", "Titles", "书签")

	f.Must(f.Rewards.Cancel(f.Ctx, access.Operator(), f.Campaign.ID, 1))
	child.Get(claimed.Address).Omits("claim.made")
	shelf.Submit(webtest.ClaimForm).Omits("claim.made").Shows("#balance", webtest.Text("reward.balance")+" 10")
	child.Get(webtest.MePath + "/delete").Hides("书签")
}

func TestAChildHasNoRankWhereBoardsAreOff(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, campaigns.Form{"student_boards": "off"})
	phone := f.CheckedIn(f.Zhang)
	f.Settle()
	phone.Get(webtest.MePath).Omits("me.rank").Omits("me.first_arrival").Says("#tabs", "me.tab_ranks")
	f.Change(f.Campaign, campaigns.Form{
		"student_boards": "off", "class_boards": "off", "school_boards": "off",
		"per_student_boards": "off", "participation_boards": "off", "district_boards": "off",
	})
	phone.Get(webtest.RanksPath).IsAt(webtest.MePath).Omits("me.tab_ranks")
}

func TestTodayLeadsToTheRankAndToMakeUpsOnlyIfThereAreAny(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, campaigns.Form{"make_ups": "1"})
	phone := f.Student(f.Consenting(f.Zhang))
	today := phone.Get(webtest.MePath).Omits("me.rank").Submit(webtest.CheckInForm).Says("#rank", "me.rank", "Rank", 1, "Total", 1)
	phone.Get(today.Link("#rank")).Says("#tabs [aria-current]", "me.tab_ranks")
	phone.Get(today.Link("#make-up")).Says("#tabs [aria-current]", "me.tab_progress").Submit("#make-ups form")
	phone.Get(webtest.MePath).Omits("make_up.title")
}

func TestRanksSaysWhenStudentsAreNotRanked(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	child := f.CheckedIn(f.Zhang)
	ranks := child.Get(webtest.MePath).Link("#tabs a:nth-child(2)")
	child.Get(ranks).Says("#ranks > h2", "me.ranks").Omits("me.students_unranked")
	f.Change(f.Campaign, campaigns.Form{"student_boards": "off"})
	child.Get(ranks).Says("#ranks > h2", "me.group_ranks").Says("#ranks", "me.students_unranked").Omits("me.ranks")
}
