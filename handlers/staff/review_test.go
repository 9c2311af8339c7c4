package staff_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"
	"time"

	"daka/handlers/webtest"
	"daka/services/boards/rankings"
	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/testkit/apptest"
)

const (
	reviewPath  = "/admin/campaigns/read/review"
	resultsPath = "/admin/campaigns/read/results"
)

// newsroom has three schools of 24, with nine days behind them. A script checks the first in, with full marks.
type newsroom struct {
	*webtest.Site
	campaign *model.Campaign
	students []model.Student
	admin    *webtest.Visitor
}

func newNewsroom(t *testing.T, app *apptest.App) newsroom {
	room := newsroom{Site: webtest.Serve(t, app)}
	room.campaign = app.Campaign(campaigns.Form{"end": "2026-12-10", "missed_day": "keep", "bonus_every": "0"})
	random := rand.New(rand.NewPCG(1, 1))
	var roster, history strings.Builder
	for i := range 72 {
		school := []string{"脚本小学", "东湖小学", "南沙小学"}[i/24]
		fmt.Fprintf(&roster, "%s,三年级%d班,%d,学生%d号\n", school, i%24/12+1, i+1, i+1)
		for day := range 9 {
			at, score := time.Date(2026, 12, day+1, 21, 0, 4*i+1, 0, time.UTC), 20
			if i >= 24 {
				at, score = at.Add(-time.Duration(random.IntN(4*3600))*time.Second), 10+2*random.IntN(6)
			}
			if i < 24 || random.IntN(10) < 9-i/24 {
				fmt.Fprintf(&history, "%s,%d,%s,%d\n", school, i+1, at.Format(time.DateTime), score)
			}
		}
	}
	room.students = app.Enrol(room.campaign, roster.String())
	app.History(room.campaign, history.String())
	app.Settle()
	room.admin = room.Administrator()
	return room
}

func (room newsroom) firstCase() *webtest.Reply {
	return room.admin.Get(room.admin.Get(reviewPath).Find(".case .button").AttrOr("href", "")).Is(http.StatusOK)
}

func (room newsroom) wantCases(want int) {
	room.T.Helper()
	if got := room.admin.Get(reviewPath).Find(".case").Length(); got != want {
		room.T.Fatalf("%d cases are open, want %d", got, want)
	}
}

func (room newsroom) wantScriptedCredits(want int64) {
	room.T.Helper()
	var got int64
	for _, row := range room.Board(room.campaign, rankings.Schools, "overall").Rows {
		if row.Name == "脚本小学" {
			got = row.Score
		}
	}
	if got != want {
		room.T.Fatalf("the scripted school has %d credits, want %d", got, want)
	}
}

func (room newsroom) reverse() *webtest.Reply {
	return room.admin.Get(reviewPath).Submit("#rulings form", "reason", "弄错了").Is(http.StatusOK)
}

func TestAScriptedSchoolIsFlaggedWithItsEvidenceAndNothingElseChanges(t *testing.T) {
	t.Parallel()
	room := newNewsroom(t, apptest.Open(t, apptest.Stores{}))
	page := room.admin.Get(reviewPath).Hides("学生1号")
	if cases := page.Text(".case"); strings.Contains(cases, "东湖小学") || strings.Contains(cases, "南沙小学") {
		t.Errorf("an honest school is among the cases: %s", cases)
	}
	page.Shows(".case", "脚本小学 三年级1班", "脚本小学 三年级2班").Says(".case", "evidence.regular_gaps", "Gap", "4").Says(".case", "evidence.roster_order").
		Says(".case", "evidence.again", "Count", 9, "Days", "1 Dec – 9 Dec")
	page.Says(`[data-signal="perfect_scores"]`, "evidence.perfect_scores", "Number", 108, "Percent", "100%")
	if dots := page.Find(".plot.flagged").First().Find("circle").Length(); dots != 12 ||
		page.Find(".plot:not(.flagged) circle").Length() == 0 {
		t.Errorf("the picture has %d dots, or no usual class", dots)
	}
	file := room.admin.Get(reviewPath + "/export").Body
	if !strings.HasPrefix(file, "\uFEFFschool,class,signal,evidence\n脚本小学,三年级1班,regular_gaps,") || strings.Count(file, "\n") != 7 {
		t.Errorf("the export is %s", file)
	}
	room.wantScriptedCredits(24 * 9 * 20)
	for _, path := range []string{"/c/read", "/c/read/schools/1", "/c/read/bulletin", "/c/read/results"} {
		room.Visitor().Get(path).Is(http.StatusOK).Hides("flag").Omits("review.title")
	}
}

func TestADismissalHoldsUntilAsMuchNewEvidenceGathers(t *testing.T) {
	t.Parallel()
	room := newNewsroom(t, apptest.Open(t, apptest.Stores{}))
	room.Change(room.campaign, campaigns.Form{"end": "2026-12-31"})
	caseDetail := room.firstCase()
	caseDetail.Submit("#dismiss", "reason", " ").Is(http.StatusBadRequest)
	for range 2 {
		caseDetail.Submit("#dismiss", "reason", "共用一台平板").Shows("#rulings", "共用一台平板", "admin@example.com").Says("#rulings", "ruled.dismiss")
	}
	room.wantCases(1)
	room.reverse()
	room.wantCases(2)
	room.firstCase().Submit("#dismiss", "reason", "共用一台平板")
	for day := 11; day <= 19; day++ {
		room.wantCases(1)
		room.Clock.Set(fmt.Sprintf("2026-12-%dT23:00:00+08:00", day))
		var rows string
		for i := range 12 {
			rows += fmt.Sprintf("脚本小学,%d,2026-12-%d 21:00:%02d,20\n", i+1, day, 4*i+1)
		}
		room.History(room.campaign, rows)
		room.admin = room.Administrator()
	}
	room.wantCases(2)
}

func TestVoidingIsPreviewedAuditedAndReversedEvenAfterAMergerADeletionAndARestore(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		room := newNewsroom(t, app)
		stale := room.firstCase().Submit("#void", "from", "2026-12-02")
		room.History(room.campaign, "脚本小学,1,2026-12-02 22:30:00,30\n")
		again := stale.Submit("#rule", "reason", "脚本代打").Is(http.StatusConflict)
		again.Shows("#effect", webtest.Text("review.students")+" 12", webtest.Text("review.checkins_lost")+" 96",
			webtest.Text("review.credits_lost")+" 1,930").Says("#effect", "review.voided_days", "Count", 8, "Days", "2 Dec – 9 Dec")
		again.Submit("#rule", "reason", "").Is(http.StatusBadRequest)
		room.wantScriptedCredits(24*9*20 + 10)
		for range 2 {
			again.Submit("#rule", "reason", "脚本代打").Says("#rulings", "ruled.void", "Count", 96)
		}
		room.wantScriptedCredits(24*9*20 - 96*20)
		room.wantCases(1)
		room.admin.Get("/admin/audit").Shows("main", "脚本代打").Says("main", "action.review_void")
		family := room.Student(room.Consenting(room.students[2]))
		if download := family.Get("/c/read/me/data.json").Body; !strings.Contains(download, `"kind": "void",
      "reason": "脚本代打"`) {
			t.Errorf("the guardian's download lacks the ruling: %s", download)
		}
		family.Get("/c/read/me/delete").Submit(`form[action$="/delete"]`, "erase_child", "on")
		room.admin.Get(fmt.Sprintf("/admin/campaigns/read/students/%d/merge?into=%d", room.students[1].ID, room.students[0].ID)).
			Submit("#confirm form").Is(http.StatusOK)

		room.Site = webtest.Serve(t, room.Restored(t))
		room.admin = room.Administrator()
		room.reverse().Shows("#rulings", "弄错了").Says("#rulings", "review.reversed")
		room.wantScriptedCredits(22*9*20 + 10)
		room.wantCases(2)
	})
}

func TestDisqualifyingASelectionLeavesLaterDecisionsAloneWhenReversed(t *testing.T) {
	t.Parallel()
	room := newNewsroom(t, apptest.Open(t, apptest.Stores{}))
	caseDetail, outsider := room.firstCase(), fmt.Sprint(room.students[30].ID)
	caseDetail.Submit("#disqualify").Is(http.StatusBadRequest).Says("main", "error.review_nobody_ticked")
	preview := room.admin.Post(caseDetail.Find("#disqualify").AttrOr("action", ""),
		"kind", "disqualify", "student", "1", "student", "2", "student", outsider)
	preview.Shows("#effect", "学生1号 and 学生2号", webtest.Text("review.credits_lost")+" 360").Submit("#rule", "reason", "代打卡")
	room.wantScriptedCredits(22 * 9 * 20)
	room.admin.Post("/admin/campaigns/read/students/1/reinstate", "reason", "申诉成立").Is(http.StatusOK)
	room.admin.Post("/admin/campaigns/read/students/1/disqualify", "reason", "另一件事").Is(http.StatusOK)
	room.reverse()
	room.wantScriptedCredits(23 * 9 * 20)
}

func (room *newsroom) announceWithAwards() {
	room.Clock.Set("2026-12-11T09:00:00+08:00")
	room.admin = room.Administrator()
	room.Settle()
	room.admin.Get(resultsPath).Submit("#announce", "appeal_until", "2026-12-11").Is(http.StatusOK)
	room.Settle()
	room.admin.Get(resultsPath).Submit("#tier", "title", "组织奖", "board", "schools", "bound", "1").Is(http.StatusOK)
	room.admin.Get(resultsPath).Submit("#tier", "title", "个人奖", "board", "students", "bound", "1").Is(http.StatusOK)
	room.admin.Get(resultsPath).Submit(`#tiers form:has([value="include"])`).Is(http.StatusOK)
}

func TestConfirmingWarnsOfFlaggedWinners(t *testing.T) {
	t.Parallel()
	room := newNewsroom(t, apptest.Open(t, apptest.Stores{}))
	room.announceWithAwards()
	page := room.admin.Get(resultsPath).Shows("#doubts", "脚本小学 三年级1班").Says("#doubts", "closing.doubts", "Count", 2)
	page.Submit("#confirm", "early", "on").Is(http.StatusBadRequest).Says("#confirm", "error.results_flags_open")
	page.Submit("#confirm", "early", "on", "despite_flags", "on").Says("main", "done.results_final")
	room.firstCase().Hides(`id="void"`).Submit("#dismiss", "reason", "已无法追究").Is(http.StatusOK)
}

func TestABarredSchoolStaysOnTheBoardsAndItsAwardsPassToTheNext(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		room := newNewsroom(t, app)
		room.announceWithAwards()
		bar := func() {
			room.firstCase().Submit("#bar").Shows("#effect", "组织奖", "个人奖: "+webtest.Text("tie_of.student", "Count", 24)).
				Submit("#rule", "reason", "脚本代打").Is(http.StatusOK)
		}
		bar()
		room.reverse()
		bar()
		room.admin.Post("/admin/campaigns/read/schools/1/merge", "into", "2").Is(http.StatusConflict).Says("main", "error.merge_barred")
		room.admin.Get(resultsPath).Hides(`id="doubts"`).Submit("#confirm", "early", "on").Says("main", "done.results_final")
		room.wantScriptedCredits(24 * 9 * 20)
		best := room.Board(room.campaign, rankings.Students, "overall").Rows[24]
		winners := room.admin.Get(resultsPath + "/winners").Body
		if !strings.Contains(winners, "东湖小学,,,,schools,组织奖,2,") || !strings.Contains(winners, fmt.Sprint("个人奖,25,", best.Score)) ||
			strings.Contains(winners, "脚本") {
			t.Errorf("the winners are %s", winners)
		}
		report, err := room.BoardUpdater.VerifyResults(room.Ctx, room.campaign.ID)
		if room.Must(err); len(report.Differences) > 0 {
			t.Error(report.Differences)
		}
		before := room.Visitor().Get("/c/read/results").Says("main", "results.passed_over").Hides("脚本小学").Text("#students .award > p")
		room.Must(room.Results.Purge(room.Ctx, access.Operator(), room.campaign.ID, "read"))
		room.Must(room.Results.FinishPurges(room.Ctx))
		room.Visitor().Get("/c/read/results").Shows("#students", before)
		room.admin.Get(reviewPath).Says("main", "review.purged").Says("main", "ruled.bar").Hides("脚本代打")
	})
}

func TestALargeCampaignsReviewIsPreparedByAJobOnceItIsAskedFor(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		room := newNewsroom(t, app)
		room.Review.Large = 1
		room.announceWithAwards()
		room.admin.Get(resultsPath).Says("#doubts", "closing.review_pending")
		room.admin.Get(reviewPath).Says("#preparing", "survey.preparing").Omits("review.none")
		room.Must(room.Review.PrepareWanted(room.Ctx))
		room.admin.Get(reviewPath).Hides(`id="preparing"`)
		room.firstCase().Submit("#void").Submit("#rule", "reason", "脚本代打").Says("#preparing", "survey.renewing")
		room.wantCases(1)
	})
}

func TestReasonsGoWithTheChildAndWithThePurge(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		room := newNewsroom(t, app)
		room.firstCase().Submit("#void", "from", "2026-12-02").Submit("#rule", "reason", "小三的家长代打").Shows("#rulings", "小三的家长代打")
		room.Enrol(room.campaign, "别校,1班,9001,学生3号二\n")
		room.Clock.Advance(24 * time.Hour)
		room.Finalise(room.campaign)
		room.Must(room.Results.Reopen(room.Ctx, access.Operator(), room.campaign.ID, "学生3号和学生40号申诉，学生3号二作证"))
		room.admin = room.Administrator()
		room.admin.Get("/admin/audit").Shows("main", "学生3号和学生40号申诉", "小三的家长代打")

		room.Must(room.Students.Delete(room.Ctx, room.students[2], true))
		room.admin.Get("/admin/audit").Shows("main", "***和学生40号申诉，学生3号二作证").Hides("小三")
		room.admin.Get(reviewPath).Says("#rulings", "ruled.void").Hides("小三")
		room.Student(room.students[3]).Get(webtest.MePath + "/data.json").Is(http.StatusOK).Hides("小三")

		room.Finalise(room.campaign)
		room.Must(room.Results.Purge(room.Ctx, access.Operator(), room.campaign.ID, "read"))
		room.Settle()
		room.admin.Get("/admin/audit").Is(http.StatusOK).Hides("申诉")
	})
}
