package staff_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"daka/handlers/webtest"
	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/testkit/apptest"
)

const closingPath = "/admin/campaigns/read/results"

func TestAwardsGoToAnyBoardAndToEachDistrictOrDivision(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		c := webtest.NewCity(t, app, nil)
		c.Clock.Advance(24 * time.Hour)
		c.Settle()
		admin := c.Administrator()
		add := func(title, board, within, measure, bound string) *webtest.Reply {
			return admin.Get(closingPath).Submit("#tier", "title", title, "board", board, "within", within, "measure", measure, "bound", bound)
		}
		add("区之星", "students", "district", "rank", "1")
		add("市之星", "students", "", "rank", "1")
		add("组之冠", "per-student", "division", "rank", "1")
		add("书香班", "classes", "", "score", "5.5")
		add("先进区", "districts", "", "rank", "1")
		add("x", "districts", "district", "rank", "1").Is(http.StatusBadRequest)
		c.Finalise(c.Campaign)
		c.Settle()

		c.Visitor().Get("/c/read/results").Shows("#students", "东区 · 区之星", "西区 · 区之星", "1 "+webtest.Unnamed+" 二小 10").
			Shows("#classes",
				webtest.Text("results.by_score", "Score",
					webtest.Text("score_words.per_head", "Score", "5.50"))+" · "+webtest.Text("results.winners", "Count", 2)).
			Shows("#per-student", "高年级 · 组之冠").Shows("#districts", "1 东区 6.33")
		admin.Get(closingPath+"/winners").Shows("body",
			"东区,,,,districts,先进区,1,6.33", "一小,一年级2班,,,classes,书香班,2,6", "一小,,,,per-student,高年级 · 组之冠,1,3", "students,西区 · 区之星,1,10,1")

		star := c.Student(c.Consenting(c.Students[0]))
		star.Get(webtest.MePath).Shows("#result", "市之星").Says("#result", "certificate.others", "Count", 1)
		teacher := c.Staff("teacher@example.com", 1, "一年级2班")
		for page, want := range map[*webtest.Reply][]string{
			star.Get(webtest.MePath + "/certificate"):              {"市之星", "东区 · 区之星"},
			admin.Get(closingPath + "/certificates?for=districts"): {"先进区"},
			admin.Get(closingPath + "/certificates?school=2&for=organisers"): {webtest.Text("certificate.school-organiser"),
				webtest.Text("certificate.class-organiser")},
			teacher.Get(closingPath + "/certificates?for=organisers"): {webtest.Text("certificate.class-organiser")},
		} {
			if got := page.Texts(".certificate-award"); !slices.Equal(got, want) {
				t.Fatalf("%s has %q, want %q", page.Address, got, want)
			}
			for i, link := range page.Find(".certificate-code").EachIter() {
				c.Visitor().Get(strings.TrimPrefix(link.AttrOr("href", ""), c.URL)).Shows("main", want[i]).Says("main", "certificate.genuine").
					Hides(c.Students[0].Name)
			}
		}
		teacher.Get(closingPath+"/certificates?for=organisers").Shows(".certificate", "一年级2班").
			Says(".certificate", "certificate.organiser_record", "Count", 6)
		teacher.Get(closingPath+"/certificates").Shows("main", "书香班").Hides("先进区", "组之冠")
		school := admin.Get(closingPath+"/certificates?school=1").Shows("main", "低年级 · 组之冠", "高年级 · 组之冠").Hides("先进区")
		c.Visitor().Get(strings.TrimPrefix(school.Find(`.certificate:contains("高年级 · 组之冠") a`).AttrOr("href", ""), c.URL)).Shows("main", "高年级")

		c.Change(c.Campaign, campaigns.Form{"class_boards": "school"})
		c.Visitor().Get("/c/read/results").Hides("书香班", "1班")
		report, err := c.BoardUpdater.VerifyResults(c.Ctx, c.Campaign.ID)
		if err != nil || len(report.Differences) > 0 {
			t.Errorf("verify found %q, %v", report.Differences, err)
		}
		c.Must(c.Results.Purge(c.Ctx, access.Operator(), c.Campaign.ID, "read"))
		c.Must(c.Results.FinishPurges(c.Ctx))
		admin.Get(closingPath+"/winners").Shows("body", "一年级2班,,,classes").Hides("之星")
	})
}

func TestOneDrawServesEveryDivision(t *testing.T) {
	t.Parallel()
	c := webtest.NewCity(t, apptest.Open(t, apptest.Stores{}), nil)
	c.Clock.Advance(24 * time.Hour)
	c.Settle()
	admin := c.Administrator()
	admin.Get(closingPath).Submit("#announce", "appeal_until", "2026-12-11")
	for _, bound := range []string{"2", "9"} {
		admin.Get(closingPath).Submit("#tier", "title", "前"+bound, "within", "division", "bound", bound).
			Submit(`#tiers li:last-child form:has([value="lots"])`)
	}
	admin.Get(closingPath).
		Shows("#tiers", "高年级: "+webtest.Text("results.tie", "Tied", 3, "Score", webtest.Text("me.credits", "Count", 10), "Count", 2)).
		Says("#tiers", "results.winners", "Count", 4).
		Says("#tiers", "results.tie_shared", "Higher", 1, "Count", 7).
		Submit("#draw", "source", "虚构指数", "known_at", "2026-12-12T15:00")
	c.Clock.Set("2026-12-12T15:00:00+08:00")
	c.Settle()
	admin.Get(closingPath).Submit("#seed-form", "seed", "7").Submit("#confirm").Says("main", "done.results_final")
	winners := admin.Get(closingPath + "/winners").Body
	for award, want := range map[string]int{"低年级 · 前2": 2, "低年级 · 前9": 7, "高年级 · 前2": 2, "高年级 · 前9": 1} {
		if got := strings.Count(winners, award); got != want {
			t.Errorf("%s has %d winners, want %d", award, got, want)
		}
	}
	c.Student(c.Consenting(c.Students[20])).Get(webtest.MePath).Says("#result", "draw.own_number")
}
