package site_test

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"
	"time"

	"daka/handlers/webtest"
	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/platform/confirm"
	"daka/services/testkit/apptest"
)

func TestEveryKindOfBoardIsOnPagesEmbedsAndTheAPI(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		c := webtest.NewCity(t, app, nil)
		c.Clock.Advance(24 * time.Hour)
		c.Settle()
		for _, final := range []bool{false, true} {
			if final {
				c.Finalise(c.Campaign)
				c.Settle()
			}
			for path, want := range map[string][]string{
				"classes/overall":                           {"1 一年级1班 一小 10.00", "2 一年级2班 一小 6.00", "3 五年级1班 一小 3.00", "4 一年级1班 二小 1.00"},
				"classes/day?school=1&division=低年级":         {"1 一年级1班 10.00", "2 一年级2班 6.00"},
				"participation/week":                        {"1 一小 60.00%", "2 二小 10.00%"},
				"participation/week?division=高年级":           {"1 一小 30.00%"},
				"districts/month":                           {"1 东区 6.33", "2 西区 1.00"},
				"districts/month?division=低年级":              {"1 东区 8.00", "2 西区 1.00"},
				"students/overall?district=西区&division=低年级": {"1 " + webtest.Unnamed + " 二小 10"},
			} {
				c.Case(fmt.Sprint(path, " final=", final), func(_ *testing.T) {
					c.Visitor().Get("/c/read/boards/" + path).HasRows(want...)
					c.Visitor().Get("/embed/read/" + path).HasRows(want...)
				})
			}
			api := "/api/v1/campaigns/read/boards/"
			c.Visitor().Get(api+"classes/day").Shows("body", `{"rank":2,"name":"一年级2班","school":"一小","score":6}`)
			c.Visitor().Get(api+"districts/day").Shows("body", `{"rank":1,"name":"东区","school":"","score":6.33}`)
			c.Visitor().Get(api + "students/day?division=初中").Is(http.StatusNotFound)
			download := "/admin/campaigns/read/statistics/export/board?period=overall&board="
			admin := c.Administrator()
			admin.Get(download+"classes&district=西区").Shows("body", "rank,school,class,score 1,二小,一年级1班,1")
			admin.Get(download+"districts&division=高年级").Shows("body", "rank,district,score 1,东区,3")
			admin.Get(download+"students&division=高年级").Shows("body", "score 1,一小,五年级1班,21,")
			admin.Get(download + "districts&district=西区").Is(http.StatusBadRequest)
		}
	})
}

func TestStaffChooseWhoSeesClassBoards(t *testing.T) {
	t.Parallel()
	c := webtest.NewCity(t, apptest.Open(t, apptest.Stores{}), campaigns.Form{"class_boards": "school"})
	child, teacher := c.Student(c.Consenting(c.Students[30])), c.Staff("teacher@example.com", c.Students[30].SchoolID, "一年级1班")
	const staffBoard = "/admin/campaigns/read/schools/%d/class-board"
	for _, path := range []string{
		webtest.ClassBoardPath, "/embed/read/classes/day", "/api/v1/campaigns/read/boards/classes/day", "/oembed?url=" + webtest.ClassBoardPath,
	} {
		c.Visitor().Get(path).Is(http.StatusNotFound).Says("body", "error.board_in_school")
	}
	child.Get("/embed/read/classes/day").Is(http.StatusNotFound)
	for _, path := range []string{"/c/read", webtest.BoardPath, "/c/read/schools/1", webtest.EmbedPath + "?tabs=1"} {
		c.Visitor().Get(path).Is(http.StatusOK).Hides("/classes/", "1班")
	}
	own := child.Get(webtest.ClassBoardPath + "?school=1").Hides("一小")
	own.HasRows("1 一年级1班 1.00")
	own.HasHeader("Cache-Control", "private, no-store")
	teacher.Get(fmt.Sprintf(staffBoard, 2)).HasRows("1 一年级1班 1.00")
	teacher.Get(fmt.Sprintf(staffBoard, 1)).Is(http.StatusForbidden)

	c.Change(c.Campaign, campaigns.Form{"class_boards": "off"})
	child.Get(webtest.ClassBoardPath).Is(http.StatusNotFound)
	child.Get(webtest.MePath).Hides("near-class")
	teacher.Get(fmt.Sprintf(staffBoard, 2)).Is(http.StatusNotFound)
}

func TestAChildsPageLeadsWithWhatIsNear(t *testing.T) {
	t.Parallel()
	c := webtest.NewCity(t, apptest.Open(t, apptest.Stores{}), nil)
	c.Student(c.Consenting(c.Students[10])).Get(webtest.RanksPath).
		Says("#near-class", "near.class_rank", "Class", "一年级2班", "Nth", "2nd", "Count", 3).Shows("#near-class [aria-current]", "2 一年级2班 6.00").
		Shows(".near", "低年级 "+webtest.Text("near.ahead", "Percent", 40), "东区 "+webtest.Text("near.ahead", "Percent", 40))
	c.Student(c.Consenting(c.Students[0])).Get(webtest.RanksPath).Shows(".near", "低年级 "+webtest.Text("near.first"))
	// The only class of its division, and of its district.
	c.Student(c.Consenting(c.Students[20])).Get(webtest.MePath).Hides("高年级")
	c.Student(c.Consenting(c.Students[30])).Get(webtest.MePath).Hides("西区")
	c.Student(c.Students[1]).Get("/c/read/consent").Says("main", "consent.divisions")
	c.Student(c.Students[20]).Get(webtest.BoardPath+"?division=高年级").
		Says("#own", "board.own", "Rank", 1, "Score", webtest.Text("me.credits", "Count", 10))
	c.Student(c.Students[20]).Get(webtest.BoardPath+"?district=西区").
		Says("#own", "board.own_citywide", "Rank", 2, "Score", webtest.Text("me.credits", "Count", 10))
	c.Visitor().Get("/c/read/schools/2").Says("main", "school_page.ranks").
		Says("main", "school_page.in_district", "District", "西区", "Rank", 1, "Count", 1)
}

func TestATieThatOverflowsLeadsItsBoard(t *testing.T) {
	t.Parallel()
	c := webtest.NewCity(t, apptest.Open(t, apptest.Stores{}), campaigns.Form{"student_rows": "15"})
	for _, path := range []string{"/c/read", webtest.BoardPath, webtest.EmbedPath + "?rows=3"} {
		c.Visitor().Get(path).Says(".tie", "tie_lead.later", "Who", webtest.Text("tie_of.student", "Count", 18), "Nth", "2nd").
			Says(".tie", "tie_lead.schools", "Count", 2)
	}
	c.Visitor().Get(webtest.EmbedPath+"?rows=2&division=高年级").
		Says(".tie", "tie_lead.first", "Who", webtest.Text("tie_of.student", "Count", 3)).Says(".tie", "tie_lead.schools", "Count", 1)
	c.Visitor().Get(webtest.EmbedPath + "?rows=1").Hides(`class="tie"`)
	c.Visitor().Get(webtest.BoardJSONPath).Shows("body", `"more_tied":4,"tie":{"rank":2,"count":18,"schools":2}`)
}

func TestAddressesOutliveTheNameOfADistrictOrDivision(t *testing.T) {
	t.Parallel()
	c := webtest.NewCity(t, apptest.Open(t, apptest.Stores{}), nil)
	c.Administrator().Get("/admin/campaigns/read/schools").Submit("#rename-district", "renamed", "西区", "new_name", "东区").
		Is(http.StatusBadRequest).Says(".error", "error.district_taken").
		Submit("#rename-district", "new_name", "新区").Says(".notice", "done.district_renamed")
	c.Must(c.Schools.Update(c.Ctx, access.Operator(), c.Campaign.ID, 2, "二小", "高新区"))
	c.Change(c.Campaign, campaigns.Form{"divisions": "小学低段=1-3,高年级=4-6"})
	for range 2 { // before the boards have followed, and after
		c.Visitor().Get(webtest.EmbedPath+"?district=西区&division=低年级").Shows("h1", "高新区 · 小学低段").HasRows("1 " + webtest.Unnamed + " 二小 10")
		c.Settle()
	}
}

func TestBoardsFollowAClassThatIsGradedOrMerged(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		c := webtest.NewCity(t, app, campaigns.Form{"end": "2026-12-20"})
		c.Clock.Advance(24 * time.Hour)
		c.Settle()
		classes, err := c.DB.Classes(c.Ctx, 1)
		c.Must(err)
		operator := access.Operator()
		c.Must(c.Classes.UpdateClass(c.Ctx, operator, c.Campaign.ID, 1, classes[1].ID, map[string]string{"class": "六年级2班"}))
		c.Settle()
		for _, period := range []string{"overall", "2026-12-10"} {
			c.Visitor().Get("/c/read/boards/students/"+period+"?division=高年级").Says(".footnote", "ranked.student", "Count", 9)
		}
		c.Must(c.Classes.Merge(c.Ctx, operator, c.Campaign.ID, 1, classes[1].ID, classes[0].ID, nil, confirm.Anything()))
		c.Settle()
		c.Visitor().Get("/c/read/boards/classes/2026-12-10?school=1").HasRows("1 一年级1班 8.00", "2 五年级1班 3.00")
		report, err := c.BoardUpdater.VerifyBoards(c.Ctx, c.Campaign.ID, nil)
		if err != nil || len(report.Differences) > 0 {
			t.Errorf("verify found %q, %v", report.Differences, err)
		}
	})
}

func TestADistrictsLinkKeepsThePeriodAndAnEmbedsTabsTheirFilters(t *testing.T) {
	t.Parallel()
	c := webtest.NewCity(t, apptest.Open(t, apptest.Stores{}), campaigns.Form{"end": "2026-12-20"})
	c.Clock.Advance(24 * time.Hour)
	c.Settle()
	reader := c.Visitor()
	for _, period := range []string{"week", "2026-12-10"} {
		for _, page := range []string{"/c/read/boards/districts/", "/embed/read/districts/"} {
			want := "/c/read/boards/schools/" + period + "?district=" + url.QueryEscape("东区")
			if got := reader.Get(page + period).Link(".board a"); got != want {
				t.Errorf("%s leads to %s, want %s", page+period, got, want)
			}
		}
	}
	embed := reader.Get("/embed/read/classes/overall?tabs=1&district=西区&school=2")
	for _, tab := range []struct{ kind, title string }{
		{kind: "districts", title: webtest.Text("board.districts")}, {kind: "schools", title: "西区"}, {kind: "classes", title: "二小"},
	} {
		embed = reader.Get(embed.Link(`.kinds a[href*="/`+tab.kind+`/"]`)).Shows("h1", tab.title)
	}
	reader.Get("/embed/read/districts/overall?tabs=1&district=无").Is(http.StatusOK)
}
