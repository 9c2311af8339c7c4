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
	"daka/services/domain/model"
	"daka/services/platform/confirm"
	"daka/services/platform/sheet"
	"daka/services/school/rosters"
	"daka/services/school/schools"
	"daka/services/storage/store"
	"daka/services/testkit/apptest"
)

// edition is a campaign on its second day. Yesterday 陈晓彤 and 李昊 of 东湖小学 scored 30 and 20,
// and 黄思远, alone at 南沙小学, 25. 王一 of 东湖小学 has never checked in.
type edition struct {
	*webtest.Site
	campaign *model.Campaign
	students []model.Student
}

func newEdition(t *testing.T, app *apptest.App, settings campaigns.Form) edition {
	settings["start"], settings["min_enrolment"] = "2026-12-09", "1"
	app.Clock.Set("2026-12-09T20:00:00+08:00")
	e := edition{Site: webtest.Serve(t, app), campaign: app.Campaign(settings)}
	for _, student := range app.Enrol(e.campaign, "东湖小学,1班,1,陈晓彤\n东湖小学,1班,2,李昊\n南沙小学,1班,3,黄思远\n东湖小学,1班,4,王一") {
		e.students = append(e.students, app.Consenting(student))
	}
	app.History(e.campaign, "东湖小学,1,2026-12-09 08:00,30\n东湖小学,2,2026-12-09 08:00,20\n南沙小学,3,2026-12-09 08:00,25")
	app.Clock.Set("2026-12-10T12:00:00+08:00")
	return e
}

func (e edition) board(path string) *webtest.Reply {
	e.Settle()
	return e.Visitor().Get("/c/read/boards/" + path)
}

func (e edition) rowsAre(path string, want ...string) {
	e.T.Helper()
	e.board(path).HasRows(want...)
}

func (e edition) checkIn(student int) *webtest.Reply {
	e.Clock.Advance(time.Second)
	defer e.Clock.Advance(time.Second)
	return e.Student(e.students[student]).Post("/c/read/checkin")
}

func (e edition) exported(kind rankings.Kind) string {
	return e.CSV(func(out sheet.Writer) error {
		return e.BoardExports.Export(e.Ctx, access.Operator(), e.Latest(e.campaign), kind, "overall", out, nil)
	})
}

func TestAFrozenBoardStandsStillUntilItIsUnfrozen(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		e := newEdition(t, app, campaigns.Form{})
		e.Change(e.campaign, campaigns.Form{"publishing": "frozen"})
		frozen := e.board("students/overall").Says(".state", "board_state.frozen")

		e.checkIn(1).Says("#rank", "me.ranks").Omits("me.next_place")
		e.Student(e.students[1]).Get(webtest.ProgressPath).Shows(".figures", "30")
		e.Student(e.students[1]).Get(webtest.RanksPath).Shows(`#ranks [data-span="overall"]`, webtest.Text("me.credits", "Count", 20))
		e.Administrator().Get(fmt.Sprint("/admin/campaigns/read/students/", e.students[2].ID)).
			Submit("#adjust", "day", "2026-12-09", "credits", "100", "reason", "prize").Is(http.StatusOK)
		e.Clock.Set("2026-12-11T09:00:00+08:00")
		if later := e.board("students/overall"); later.Body != frozen.Body || later.Header.Get("ETag") != frozen.Header.Get("ETag") {
			t.Errorf("the frozen board moved to %s", later.Text("main"))
		}

		e.Must(e.Students.Consent(e.Ctx, e.students[0], true, false))
		e.Administrator().Get(fmt.Sprint("/admin/campaigns/read/students/", e.students[2].ID)).Submit("#disqualify", "reason", "rules")
		e.rowsAre("students/overall", "1 "+webtest.Unnamed+" 东湖小学 30", "2 李* 东湖小学 20")

		e.Change(e.campaign, campaigns.Form{"publishing": "live"})
		if got := e.exported(rankings.Students); got != "rank,school,class,student_no,name,score\n1,东湖小学,1班,2,李昊,30\n" {
			t.Errorf("exported at once after unfreezing: %s", got)
		}
		e.rowsAre("students/overall", "1 李* 东湖小学 30")
	})
}

func TestAFreezeRefusesWhatWouldMoveTheBoards(t *testing.T) {
	t.Parallel()
	e := newEdition(t, apptest.Open(t, apptest.Stores{}), campaigns.Form{})
	e.Change(e.campaign, campaigns.Form{"publishing": "frozen"})
	admin, from, into := e.Administrator(), e.students[2].SchoolID, e.students[0].SchoolID

	admin.Get(webtest.PathOfSetting("missed_day")).Submit("main form", "missed_day", "keep").
		Is(http.StatusBadRequest).Says("#missed_day-error", "error.frozen")
	admin.Get(webtest.PathOfSetting("divisions")).Submit("main form", divisionRows("Lower 1 3")...).
		Is(http.StatusBadRequest).Says("#divisions-error", "error.frozen")
	admin.Get(webtest.SettingsPath).Submit("main form", "title", "New title").Submit("main form").Says(".notice", "done.saved")
	admin.Post(fmt.Sprintf("/admin/campaigns/read/students/%d/move", e.students[2].ID),
		"school", fmt.Sprint(into), "class", "2班", "reason", "moved").Is(http.StatusConflict).Says("main", "error.frozen")
	merging := schools.MergeRequest{CampaignID: e.campaign.ID, FromID: from, IntoID: into}
	apptest.Refused(t, e.Schools.Merge(e.Ctx, access.Operator(), merging, confirm.Anything()), "frozen")
	apptest.Refused(t, e.Schools.LockEnrolments(e.Ctx, access.Operator(), e.campaign.ID, true), "frozen")

	file := []byte("school,class,student_no,name\n东湖小学,2班,3,黄思远\n南沙小学,1班,9,新同学")
	plan, err := e.Rosters.Plan(e.Ctx, access.Operator(), e.campaign.ID, file, rosters.ReadOptions{})
	e.Must(err)
	plan.Decide(func(rosters.Match) bool { return true })
	apptest.Refused(t, e.Rosters.Apply(e.Ctx, access.Operator(), plan, confirm.Anything(), nil), "frozen")
}

func TestAFreezeInTheFutureWaitsForItsMoment(t *testing.T) {
	t.Parallel()
	e := newEdition(t, apptest.Open(t, apptest.Stores{}), campaigns.Form{"publishing": "frozen", "frozen_at": "2026-12-10T18:00"})
	e.checkIn(0)
	e.rowsAre("students/day", "1 陈*彤 东湖小学 10")
	e.Clock.Set("2026-12-10T18:00:00+08:00")
	e.checkIn(1)
	e.rowsAre("students/day", "1 陈*彤 东湖小学 10")
	e.board("students/day").Shows(".footnote", "10 Dec, 18:00:00")
}

func TestDailyBoardsStopAtTheLastMidnight(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		e := newEdition(t, app, campaigns.Form{"publishing": "daily"})
		e.checkIn(1)
		e.board("students/day").Shows("h1", "9 Dec").Shows(".footnote", "10 Dec, 00:00:00")
		e.rowsAre("schools/overall", "1 东湖小学 50", "2 南沙小学 25")
		e.Clock.Set("2026-12-11T00:00:00+08:00")
		e.rowsAre("schools/overall", "1 东湖小学 30")
		e.rowsAre("students/day", "1 李* 东湖小学 10")
	})
}

func TestASmallSchoolCanWinPerStudentButNotByTrimming(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		e := newEdition(t, app, campaigns.Form{})
		e.rowsAre("per-student/overall", "1 南沙小学 25.00", "2 东湖小学 16.67")
		if got := e.exported(rankings.PerStudent); got != "rank,school,score\n1,南沙小学,25\n2,东湖小学,16.67\n" {
			t.Errorf("exported %s", got)
		}

		sizes := e.Administrator().Get("/admin/campaigns/read/enrolment").Submit(`form:has([name="locked"])`)
		e.Must(e.DB.Write(e.Ctx, func(tx *store.Tx) error { return tx.DeleteStudent(e.Ctx, e.students[3], 0) }))
		e.rowsAre("per-student/overall", "1 南沙小学 25.00", "2 东湖小学 16.67")
		sizes.Submit("tbody form", "enrolment", "many").Is(http.StatusBadRequest).Says("tbody .error", "error.number_range")
		sizes.Submit("tbody form", "enrolment", "")
		e.rowsAre("per-student/overall", "1 东湖小学 25.00", "1 南沙小学 25.00")

		e.Change(e.campaign, campaigns.Form{"min_enrolment": "2"})
		e.rowsAre("per-student/overall", "1 东湖小学 25.00")
	})
}

func TestDistrictsAndSchoolPages(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		e := newEdition(t, app, campaigns.Form{})
		school := fmt.Sprint("/schools/", e.students[0].SchoolID)
		e.Administrator().Get("/admin/campaigns/read"+school).Submit(`form:has([name="district"])`, "district", "East")
		e.rowsAre("students/overall?district=East", "1 陈*彤 东湖小学 30", "2 李* 东湖小学 20")
		e.rowsAre("per-student/2026-12-09?district=East", "1 东湖小学 16.67")
		e.board("schools/overall?district=West").Is(http.StatusNotFound)

		e.checkIn(1)
		e.rowsAre("students/overall?district=East", "1 陈*彤 东湖小学 30", "1 李* 东湖小学 30")
		e.Visitor().Get("/c/read"+school).
			Shows(".figures", webtest.Text("school_page.participants")+" 2", webtest.Text("school_page.participation")+" 67%",
				webtest.Text("school_page.checkins")+" 3").
			Shows(".ranks", webtest.Text("span.overall")+" 1 "+webtest.Text("me.credits", "Count", 60)).
			Shows(".chart tbody", "9 Dec 50 10 Dec 10").Hides("陈", "1班")
		e.Visitor().Get("/c/read/schools/999").Is(http.StatusNotFound)
	})
}
