package handlers_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"daka/handlers/webtest"
	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/testkit/apptest"
)

const (
	publicResults = "/c/read/results"
	staffResults  = webtest.AdminPath + "/results"
)

// appealDays has 250 students in two classes of 一小, and 12 in 二小. 张三丰 leads with 30 credits, and the others of 一小 have 10.
func appealDays(t *testing.T, settings campaigns.Form) (*webtest.Site, *model.Campaign, []model.Student) {
	app := apptest.Open(t, apptest.Stores{})
	settings["end"], settings["missed_day"], settings["bonus_every"] = "2026-12-10", "keep", "0"
	campaign := app.Campaign(settings)
	students := app.Enrol(campaign, "一小,1班,1,张三丰\n一小,2班,2,李四光\n"+webtest.RosterRows("一小,1班", 3, 124)+
		webtest.RosterRows("一小,2班", 127, 124)+"二小,1班,300,王五常\n"+webtest.RosterRows("二小,1班", 301, 11))
	history := "一小,1,2026-12-08 08:00,20\n"
	for number := 1; number <= 250; number++ {
		history += fmt.Sprintf("一小,%d,2026-12-09 08:00,10\n", number)
	}
	app.History(campaign, history)
	for _, i := range []int{0, 1, 250} {
		students[i] = app.Consenting(students[i])
	}
	app.Clock.Advance(24 * time.Hour)
	app.Settle()
	return webtest.Serve(t, app), campaign, students
}

func TestThePublicListsWinnersDuringAppeals(t *testing.T) {
	t.Parallel()
	site, campaign, students := appealDays(t, campaigns.Form{})
	admin, visitor := site.Administrator(), site.Visitor()
	admin.Get(staffResults).Submit("#tier", "title", "金奖", "bound", "2").Submit(`#tiers form:has([value="lots"])`).
		Submit("#tier", "title", "坚持奖", "measure", "days", "bound", "2")
	visitor.Get(publicResults).Hides("张*丰")
	visitor.Get(publicResults + "/awards/1").Is(http.StatusNotFound)
	site.Must(site.Results.Announce(site.Ctx, access.Operator(), campaign.ID, "2026-12-20"))
	site.Settle()

	page := visitor.Get(publicResults).Shows(".award .board", "张*丰").Shows(".roll", "张*丰").Hides("张三丰").Says(".tied", "results.tied_lots")
	first := visitor.Get(page.Link(".award a.link"))
	second := visitor.Get(first.Link(`[rel="next"]`))
	if a, b := first.Find(".tied tbody tr").Length(), second.Find(".tied tbody tr").Length(); a != 199 || b != 50 {
		t.Errorf("the pages list %d and %d who are tied, want all 249", a, b)
	}
	for _, query := range []string{"?page=3", "?page=0", "?page=x", "?group=2", "?page=9223372036854775807"} {
		visitor.Get(publicResults + "/awards/1" + query).Is(http.StatusNotFound)
	}
	site.Student(students[1]).Get(webtest.MePath).Says("#prospects", "results.own_tied_lots", "Title", "金奖")

	site.Must(site.Students.SetPublicName(site.Ctx, students[0], false))
	visitor.Get(publicResults).Hides("张*丰")
	visitor.Get(page.Link(".award a.link")).Hides("张*丰")

	admin.Get(staffResults).Submit("#draw", "source", "指数", "known_at", "2026-12-12T15:00")
	visitor.Get(publicResults).Omits("draw.outdated")
	admin.Get(webtest.StudentPath(students[250])).Submit(`form[action$="/grant"]`, "day", "2026-12-09", "reason", "a")
	site.Settle()
	visitor.Get(publicResults).Says("#draws", "draw.outdated")
	admin.Get(webtest.AdminPath).Says("#waiting", "waiting.draw_outdated")
	if admin.Get(staffResults).Says("#outdated", "error.draw_outdated").Find("#seed-form").Length() > 0 {
		t.Error("an outdated draw still asks for its value")
	}
}

func TestStaffAndChildrenSeeTheirOwnWinnersWithTheBoardOff(t *testing.T) {
	t.Parallel()
	site, campaign, students := appealDays(t, campaigns.Form{"student_boards": string(model.BoardOff)})
	admin := site.Administrator()
	picks := admin.Get(staffResults).Submit("#tier", "title", "参与奖", "measure", "days", "bound", "1").
		Submit("#judged", "title", "朗读奖").Link(`#tiers a[href$="/picks"]`)
	admin.Get(picks+"?q=王五常").Submit("#found form").Shows("#picks", "王五常").Says("#found", "picks.is_picked")
	admin.Get(picks+"?q=李四光").Submit("#found form").Submit("#picks li:first-child form").Says("main", "picks.picked", "Number", 1)
	teacher := site.Staff("teacher@example.com", students[0].SchoolID, "1班")
	teacher.Get(staffResults + "/provisional").IsAt(staffResults)
	site.Must(site.Results.Announce(site.Ctx, access.Operator(), campaign.ID, "2026-12-20"))
	site.Settle()

	site.Visitor().Get(publicResults).Hides("张*丰", "王*常", "朗读奖")
	site.Visitor().Get(publicResults + "/awards/2").Is(http.StatusNotFound)
	site.Student(students[250]).Get(webtest.MePath).Says("#prospects", "results.own_prospect", "Title", "朗读奖")
	teacher.Get(staffResults+"/provisional").Shows("#provisional", "张三丰").Hides("2班", "王五常")
	if rows := teacher.Get(staffResults + "/provisional?page=3").Find("#provisional li").Length(); rows != 25 {
		t.Errorf("the last page of 125 winners has %d", rows)
	}
	file := teacher.Get(staffResults+"/winners").Hides("李四光", "王五常").Body
	if rows := strings.Count(file, "参与奖"); rows != 125 {
		t.Errorf("the teacher's file has %d winners", rows)
	}
	teacher.Get(fmt.Sprint(staffResults, "/winners?school=", students[250].SchoolID)).Is(http.StatusForbidden)
	admin.Get(staffResults+"/provisional?page=6").Shows("#provisional", "王五常")

	site.Finalise(campaign)
	site.Student(students[250]).Get(webtest.MePath+"/certificate").Says("main", "certificate.judged_record")
	site.Student(students[0]).Get(webtest.MePath+"/certificate").Says("main", "certificate.days_record", "Count", 2)
}
