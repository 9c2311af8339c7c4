package staff_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"daka/handlers/webtest"
	"daka/services/boards/rankings"
	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/platform/confirm"
	"daka/services/school/rosters"
	"daka/services/testkit/apptest"
)

// previewed returns the confirmation that staff get for some settings of one page.
func (e edition) previewed(changes ...string) *webtest.Reply {
	return e.Administrator().Get(webtest.PathOfSetting(changes[0])).Submit("main form", changes...)
}

func confirmed(preview *webtest.Reply) {
	preview.Submit("main form").Says(".notice", "done.saved")
}

func TestAFreezeShowsNothingThatOnceADayHeldBack(t *testing.T) {
	t.Parallel()
	e := newEdition(t, apptest.Open(t, apptest.Stores{}), campaigns.Form{"publishing": "daily"})
	e.checkIn(1)
	confirmed(e.previewed("publishing", "frozen").Says("#effect", "consequence.cutoff", "Time", "10 Dec, 00:00:00").
		Omits("consequence.revealed"))
	e.rowsAre("schools/overall", "1 东湖小学 50", "2 南沙小学 25")
	e.Clock.Advance(48 * time.Hour)
	e.board("schools/overall").Says(".state", "board_state.frozen").Shows(".board", "东湖小学 50")

	confirmed(e.previewed("publishing", "live").Says("#effect", "consequence.revealed", "Count", 1, "Students", 1))
	e.rowsAre("students/2026-12-10", "1 李* 东湖小学 10")
}

func TestBoardsKeepTheirPaceUntilAFreeze(t *testing.T) {
	t.Parallel()
	e := newEdition(t, apptest.Open(t, apptest.Stores{}), campaigns.Form{"publishing": "daily", "missed_day": "keep"})
	confirmed(e.previewed("publishing", "frozen", "frozen_at", "2026-12-12T18:00"))
	e.checkIn(1)
	e.board("schools/overall").Says(".state", "board_state.daily").Shows(".board", "东湖小学 50")
	e.Visitor().Get("/c/read/rules").Says("main", "publishing.daily_detail").Says("main", "rules.frozen_from", "Time", "12 Dec, 18:00:00")
	e.Clock.Set("2026-12-12T09:00:00+08:00")
	e.checkIn(1)
	e.Clock.Set("2026-12-14T09:00:00+08:00")
	e.board("schools/overall").Says(".state", "board_state.frozen").Shows(".board", "东湖小学 60")
}

func TestOnceADayTakesBackNothingThatReadersSaw(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		e := newEdition(t, app, campaigns.Form{"missed_day": "keep"})
		e.History(e.campaign, "东湖小学,4,2026-12-09 08:00,5")
		e.checkIn(0)
		confirmed(e.previewed("publishing", "daily").Omits("consequence.withdrawn").Omits("consequence.emptied"))
		e.checkIn(1)
		e.rowsAre("schools/overall", "1 东湖小学 65", "2 南沙小学 25")
		e.rowsAre("schools/2026-12-09", "1 东湖小学 55", "2 南沙小学 25")
		e.Clock.Set("2026-12-11T00:00:00+08:00")
		e.rowsAre("schools/overall", "1 东湖小学 75", "2 南沙小学 25")
	})
}

func TestAFreezeTimeWithoutAFreezeIsRefused(t *testing.T) {
	t.Parallel()
	e := newEdition(t, apptest.Open(t, apptest.Stores{}), campaigns.Form{})
	e.previewed("frozen_at", "2026-12-20T18:00").Is(http.StatusBadRequest).Says("#frozen_at-error", "error.frozen_at_unused")
}

func TestNoRosterMovesFrozenBoards(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		e := newEdition(t, app, campaigns.Form{})
		operator, south := access.Operator(), e.students[2]
		e.Must(e.Schools.Update(e.Ctx, operator, e.campaign.ID, south.SchoolID, south.School, "南区"))
		e.Change(e.campaign, campaigns.Form{"publishing": "frozen"})
		e.Enrol(e.campaign, "南沙小学,1班,5,赵六\n南沙小学,1班,6,孙七")
		e.rowsAre("per-student/overall", "1 南沙小学 25.00", "2 东湖小学 16.67")
		if got := e.exported(rankings.Participation); got != "rank,school,score\n1,南沙小学,50\n2,东湖小学,33.33\n" {
			t.Errorf("exported %s", got)
		}

		east := e.students[0]
		apptest.Refused(t, e.Schools.Update(e.Ctx, operator, e.campaign.ID, east.SchoolID, east.School, "南区"), "frozen")
		plan, err := e.Rosters.Plan(e.Ctx, operator, e.campaign.ID,
			[]byte("school,district,class,student_no,name\n东湖小学,南区,1班,1,陈晓彤"), rosters.ReadOptions{})
		e.Must(err)
		apptest.Refused(t, e.Rosters.Apply(e.Ctx, operator, plan, confirm.Anything(), nil), "frozen")
		e.Administrator().Post(fmt.Sprintf("/admin/campaigns/read/students/%d/move", east.ID), "class", "2班", "reason", "moved").
			Is(http.StatusConflict).Says("main", "error.frozen")

		e.Change(e.campaign, campaigns.Form{"publishing": "live"})
		e.rowsAre("per-student/overall", "1 东湖小学 16.67", "2 南沙小学 8.33")
	})
}

func TestABackdatedFreezeShowsNoLaterScoreWhileItsBoardsAreAway(t *testing.T) {
	t.Parallel()
	e := newEdition(t, apptest.Open(t, apptest.Stores{}), campaigns.Form{})
	e.checkIn(1)
	e.rowsAre("schools/overall", "1 东湖小学 60", "2 南沙小学 25")
	confirmed(e.previewed("publishing", "frozen", "frozen_at", "2026-12-10T08:00").
		Says("#effect", "consequence.withdrawn", "Count", 1))
	// No job has run, as none can while Redis is down.
	e.Visitor().Get("/c/read/boards/schools/overall").Is(http.StatusServiceUnavailable)
	e.Student(e.students[1]).Get(webtest.RanksPath).Says("#ranks", "me.delayed")
	e.board("schools/overall").Says(".state", "board_state.frozen").Shows(".board", "东湖小学 50")
}

func TestAChildIsToldWhenTheirRankComes(t *testing.T) {
	t.Parallel()
	e := newEdition(t, apptest.Open(t, apptest.Stores{}), campaigns.Form{"publishing": "daily"})
	e.Settle()
	e.Student(e.students[3]).Get(webtest.RanksPath).Says("#ranks", "me.no_rank_daily")
	e.checkIn(3)
	e.Student(e.students[3]).Get(webtest.RanksPath).Says("#ranks", "me.rank_due_daily")
	e.Change(e.campaign, campaigns.Form{"publishing": "frozen"})
	e.Settle()
	e.Student(e.students[3]).Get(webtest.RanksPath).Says("#ranks", "me.rank_due_frozen")
}

func TestCountsAndDownloadsStateTheirOwnCutOffs(t *testing.T) {
	t.Parallel()
	e := newEdition(t, apptest.Open(t, apptest.Stores{}), campaigns.Form{"publishing": "daily"})
	e.checkIn(1)
	e.Settle()
	report, err := e.Statistics.Report(e.Ctx, access.Operator(), e.Latest(e.campaign), nil)
	if err != nil || report.Checkins != 4 || !report.AsOf.Equal(e.Now()) {
		t.Errorf("got %d check-ins as of %v, %v", report.Checkins, report.AsOf, err)
	}
	admin := e.Administrator()
	admin.Get("/admin/campaigns/read/statistics").Shows("#cutoff", "10 Dec, 00:00:00")
	file := admin.Get("/admin/campaigns/read/statistics/export/board?board=schools&period=overall&all_columns=on").
		Shows("body", "rank,school,score,as_of 1,东湖小学,50,2026-12-10T00:00:00+08:00")
	file.HasHeader("Content-Disposition", "attachment; filename=read-schools-overall-as-of-2026-12-10-0000.csv")
}

func TestAPreviewSaysWhatElseWouldHappen(t *testing.T) {
	t.Parallel()
	e := newEdition(t, apptest.Open(t, apptest.Stores{}), campaigns.Form{"divisions": "高年级=4-6", "missed_day": "keep"})
	e.previewed("min_enrolment", "50").Says("#effect", "consequence.emptied", "Board", webtest.Text("board.per-student"), "Now", 2)
	e.Administrator().Get(webtest.PathOfSetting("divisions")).Submit("main form", "divisions_remove_1", "on").
		Says("#effect", "consequence.lost_division", "Name", "高年级")
	e.Must(e.Results.SetFinishDays(e.Ctx, access.Operator(), e.campaign.ID, "12"))
	confirmed(e.previewed("end", "2026-12-10").Says("#effect", "consequence.finishers", "Count", 2))
	confirmed(e.previewed("publishing", "daily"))

	e.checkIn(0)
	e.Change(e.campaign, campaigns.Form{"publishing": "frozen"})
	e.Clock.Set("2026-12-12T12:00:00+08:00")
	e.Settle()
	e.Administrator().Get("/admin/campaigns/read/results").Says("#announce", "closing.goes_live", "Count", 1).
		Submit("#announce", "appeal_until", "2026-12-15")
	e.Settle()
	e.Visitor().Get("/c/read/results").Says("main", "results.finisher_rule", "Count", 2)
	e.previewed("end", "2026-12-11").Says("#effect", "consequence.provisional")
}

func TestAGrantedOrMadeUpDayScoresWhatItPaid(t *testing.T) {
	t.Parallel()
	e := newEdition(t, apptest.Open(t, apptest.Stores{}), campaigns.Form{"make_ups": "2"})
	e.Change(e.campaign, campaigns.Form{"base_credits": "15"})
	e.Change(e.campaign, campaigns.Form{"base_credits": "20"})
	e.Clock.Advance(24 * time.Hour)
	e.Change(e.campaign, campaigns.Form{"base_credits": "50"})
	e.Student(e.students[3]).Post("/c/read/make-up", "day", "2026-12-09").Shows("#totals", "10")
	e.Administrator().Get(fmt.Sprint("/admin/campaigns/read/students/", e.students[3].ID)).
		Submit("#grant", "day", "2026-12-10", "reason", "ill").Is(http.StatusOK)
	e.checkIn(3)
	e.Student(e.students[3]).Get(webtest.ProgressPath).Shows("#totals", webtest.Text("me.overall")+" 80")
}
