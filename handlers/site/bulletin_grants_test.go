package site_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"daka/handlers/webtest"
	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/outcome/bulletin"
	"daka/services/platform/confirm"
	"daka/services/school/daygrants"
	"daka/services/testkit/apptest"
)

func (n newsroom) grant(form daygrants.Form) {
	n.t.Helper()
	form.Reason = "台风"
	n.Clock.Advance(time.Second)
	_, err := n.DayGrants.Grant(n.Ctx, access.Operator(), n.Latest(n.campaign), form, confirm.Anything(), nil)
	n.Must(err)
	n.runJobs()
}

// wantFigures checks a bulletin's turnout, and how many share each honour for participation.
func (n newsroom) wantFigures(period, want string) {
	n.t.Helper()
	var b bulletin.Bulletin
	n.Must(json.Unmarshal([]byte(n.Visitor().Get("/api/v1/campaigns/read/bulletin/"+period).Is(http.StatusOK).Body), &b))
	got := fmt.Sprintf("%d students, %d schools, %d granted, %d in all", b.Students, b.Schools, b.GrantedDays, b.Total)
	if b.Change != nil {
		got += fmt.Sprintf(", %+d", b.Change.Students)
	}
	for _, honour := range b.Honours {
		if honour.Feat == bulletin.ImprovedSchools || honour.Feat == bulletin.KeenestSchools || honour.Feat == bulletin.PerfectClasses {
			got += fmt.Sprintf("; %s: %d", honour.Feat, honour.Count)
		}
	}
	if got != want {
		n.t.Errorf("%s has %q, want %q", period, got, want)
	}
}

func TestABulletinStatesGrantedDaysApartAndHonoursNone(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		n := newNewsroom(t, app, nil)
		n.grant(daygrants.Form{Day: "2026-12-03", SchoolName: "落后小学"})
		n.wantFigures("2026-12-03",
			"52 students, 4 schools, 14 granted, 129 in all, +13; keenest_schools: 1; improved_schools: 1; perfect_classes: 1")
		n.Visitor().Get(thirdPage).Hides("落后小学").Says("#turnout", "bulletin.granted_day", "Count", 14).
			Says("#note", "bulletin.note_granted").Says("#goal", "bulletin.goal_granted", "Count", 14).
			Says("#edition", "correction.granted", "From", 0, "To", 14)

		n.grant(daygrants.Form{Day: "2026-12-03"})
		// Only 青禾小学 is still compared: all its students checked in, so none was granted the day.
		n.wantFigures("2026-12-03", "52 students, 4 schools, 28 granted, 129 in all, +13; improved_schools: 1; perfect_classes: 1")
		n.wantFigures("2026-12-04", "41 students, 3 schools, 0 granted, 170 in all, -11; keenest_schools: 2; perfect_classes: 2")
		n.wantFigures("2026-W49", "55 students, 4 schools, 28 granted, 170 in all")

		n.grant(daygrants.Form{Day: "2026-12-05"})
		n.wantFigures("2026-12-05", "0 students, 0 schools, 80 granted, 170 in all, -41")
	})
}

func TestAGrantToOneClassLeavesItsSchoolsOtherClassesCompared(t *testing.T) {
	t.Parallel()
	n := newNewsroom(t, apptest.Open(t, apptest.Stores{}), nil)
	var roster strings.Builder
	for number := 101; number <= 120; number++ {
		fmt.Fprintf(&roster, "青禾小学,四年级2班,%d,新生%d\n", number, number)
	}
	n.Enrol(n.campaign, roster.String())
	n.Clock.Set("2026-12-11T00:02:00+08:00")
	n.grant(daygrants.Form{Day: "2026-12-03", SchoolName: "青禾小学", Class: "四年级2班"})
	n.Clock.Set("2026-12-12T00:02:00+08:00")
	n.runJobs()
	n.Visitor().Get(thirdPage).Says("#turnout", "bulletin.granted_day", "Count", 20).Shows("#classes", "青禾小学").Hides("四年级2班")
}

func TestACorrectionShowsTheEditorsEarlierWords(t *testing.T) {
	t.Parallel()
	n := editedNewsroom(t)
	n.publish("headline_zh-CN", "52 人雪天读书", "headline_en", "Snow and books", "classes_en", "Well done, all", "goal_en", "")
	n.editor.Get(thirdDesk).Omits("desk.earlier_kept").Omits("desk.earlier_replaced")
	n.addToThird(18)
	n.editor.Get(thirdDesk).Shows("#proof details[open] #earlier-headline_zh-CN", "52 人雪天读书").
		Says("#earlier-headline_zh-CN", "desk.earlier_replaced").Says("#earlier-headline_en", "desk.earlier_kept")
	n.grant(daygrants.Form{Day: "2026-12-03"})
	n.grant(daygrants.Form{Day: "2026-12-02"})
	n.editor.Get(thirdDesk).Shows("#earlier-classes_en", "Well done, all").Submit("#proof")
	n.Visitor().Get(thirdPage).Shows("h1", "Snow and books").Omits("bulletin.goal_checkins")
	n.Visitor().Get(thirdPage + "?lang=zh-CN").Hides("雪天")
}

func TestNoBulletinWaitsOnTodayOnceACampaignIsPutAway(t *testing.T) {
	t.Parallel()
	for name, putAway := range map[string]func(newsroom) error{
		"archived": func(n newsroom) error { return n.Campaigns.Archive(n.Ctx, access.Operator(), n.campaign.ID) },
		"purged":   func(n newsroom) error { return n.Results.Purge(n.Ctx, access.Operator(), n.campaign.ID, "read") },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			n := newNewsroom(t, apptest.Open(t, apptest.Stores{}), campaigns.Form{"bulletins": "editor", "end": "2026-12-10"})
			n.Clock.Set("2026-12-11T09:00:00+08:00")
			n.Finalise(n.campaign)
			admin := n.Administrator()
			admin.Get(webtest.AdminPath).Says("#todo-bulletins", "waiting.bulletins")
			n.Must(putAway(n))
			admin.Get(webtest.AdminPath).Is(http.StatusOK).Omits("waiting.bulletins")
		})
	}
}

func TestACheckinImportedOntoAGrantedDayOrVoidedThereCorrectsTheBulletin(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		n := newNewsroom(t, app, nil)
		n.grant(daygrants.Form{Day: "2026-12-03"})
		n.wantFigures("2026-W49", "55 students, 4 schools, 28 granted, 170 in all")
		n.Clock.Advance(time.Second)
		n.History(n.Latest(n.campaign), "云栖小学,20,2026-12-03 19:00,10\n") // worth what the grant gave
		n.runJobs()
		n.wantFigures("2026-12-03", "53 students, 4 schools, 27 granted, 130 in all, +14; improved_schools: 1; perfect_classes: 1")
		n.wantFigures("2026-W49", "56 students, 4 schools, 27 granted, 171 in all")

		// Unlike an import, a void rebuilds nothing, and here it changes no score.
		roster := n.Roster(n.campaign)
		child := roster[slices.IndexFunc(roster, func(s model.Student) bool { return s.School == "云栖小学" && s.Number == "20" })]
		n.Administrator().Post(webtest.StudentPath(child)+"/void", "entry", "2026-12-03 #2", "reason", "误录").Is(http.StatusOK)
		n.runJobs()
		n.wantFigures("2026-12-03", "52 students, 4 schools, 28 granted, 129 in all, +13; improved_schools: 1; perfect_classes: 1")
		n.wantFigures("2026-W49", "55 students, 4 schools, 28 granted, 170 in all")
	})
}

func TestGrantedDaysStayApartInTheChartAndAfterAPurge(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		n := newNewsroom(t, app, campaigns.Form{"bulletins": "editor", "end": "2026-12-10"})
		wantChart := func() {
			t.Helper()
			view, err := n.Rankings.View(n.Ctx, n.Latest(n.campaign))
			n.Must(err)
			daily, err := view.DailyCheckins(n.Ctx, n.campaign.First+4)
			if n.Must(err); fmt.Sprint(daily) != "[38 39 52 41 0]" {
				t.Errorf("the chart has %v", daily)
			}
		}
		wantChart()
		n.grant(daygrants.Form{Day: "2026-12-03"})
		n.grant(daygrants.Form{Day: "2026-12-05"})
		wantChart()
		n.Clock.Set("2026-12-11T09:00:00+08:00")
		n.Finalise(n.campaign)
		n.Must(n.Results.Purge(n.Ctx, access.Operator(), n.campaign.ID, "read"))
		n.Must(n.Results.FinishPurges(n.Ctx))
		wantChart()
		n.publish()
		n.wantFigures("2026-12-03", "52 students, 4 schools, 28 granted, 129 in all, +13; improved_schools: 1; perfect_classes: 1")
		admin := n.Administrator()
		admin.Get("/admin/audit").Is(http.StatusOK).Hides("台风")
		grants, err := n.DB.DayGrants(n.Ctx, n.campaign.ID)
		if n.Must(err); grants[0].Made.Reason != "" {
			t.Errorf("the reason %q outlasts the purge", grants[0].Made.Reason)
		}
	})
}

func TestADistrictsGrantLeavesOutOnlyItsOwnSchoolsClasses(t *testing.T) {
	t.Parallel()
	n := newNewsroom(t, apptest.Open(t, apptest.Stores{}), nil)
	n.Enrol(n.campaign, webtest.RosterRows("青禾小学,四年级2班", 101, 20))
	for _, student := range n.Roster(n.campaign) {
		if student.School == "望江小学" && student.Number == "1" {
			n.District(n.campaign, student.SchoolID, "东区")
		}
	}
	n.Clock.Set("2026-12-11T00:02:00+08:00")
	n.grant(daygrants.Form{Day: "2026-12-03", SchoolName: "青禾小学", Class: "四年级2班"})
	n.grant(daygrants.Form{Day: "2026-12-03", District: "东区"})
	n.Clock.Set("2026-12-12T00:02:00+08:00")
	n.runJobs()
	n.Visitor().Get(thirdPage).Says("#turnout", "bulletin.granted_day", "Count", 23).Shows("#classes", "青禾小学").Hides("四年级2班", "望江小学")
}
