package site_test

import (
	"fmt"
	"net/http"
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
				"students/overall?district=西区&division=低年级": {"1 A student 二小 10"},
			} {
				c.Visitor().Get("/c/read/boards/" + path).HasRows(want...)
				c.Visitor().Get("/embed/read/" + path).HasRows(want...)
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
		c.Visitor().Get(path).Is(http.StatusNotFound).Shows("body", "only within each school")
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
	c.Student(c.Consenting(c.Students[10])).Get(webtest.MePath).
		Shows("#near-class", "一年级2班 is 2nd of the school's 3 ranked classes").Shows("#near-class [aria-current]", "2 一年级2班 6.00").
		Shows(".near", "低年级 Ahead of 4 in 10", "东区 Ahead of 4 in 10")
	c.Student(c.Consenting(c.Students[0])).Get(webtest.MePath).Shows(".near", "低年级 You are first!")
	// The only class of its division, and of its district.
	c.Student(c.Consenting(c.Students[20])).Get(webtest.MePath).Hides("高年级")
	c.Student(c.Consenting(c.Students[30])).Get(webtest.MePath).Hides("西区")
	c.Student(c.Students[1]).Get("/c/read/consent").Shows("main", "range of grades")
	c.Student(c.Students[20]).Get(webtest.BoardPath+"?division=高年级").Shows("#own", "Rank 1 · 10 credits")
	c.Student(c.Students[20]).Get(webtest.BoardPath+"?district=西区").Shows("#own", "Rank 2 · 10 credits (in the whole city)")
	c.Visitor().Get("/c/read/schools/2").Shows("main", "ranks in the whole city", "In 西区: rank 1 of 1 school")
}

func TestATieThatOverflowsLeadsItsBoard(t *testing.T) {
	t.Parallel()
	c := webtest.NewCity(t, apptest.Open(t, apptest.Stores{}), campaigns.Form{"student_rows": "15"})
	for _, path := range []string{"/c/read", webtest.BoardPath, webtest.EmbedPath + "?rows=3"} {
		c.Visitor().Get(path).Shows(".tie", "18 students share 2nd place", "from 2 schools")
	}
	c.Visitor().Get(webtest.EmbedPath+"?rows=2&division=高年级").Shows(".tie", "3 students share first place", "from 1 school,")
	c.Visitor().Get(webtest.EmbedPath + "?rows=1").Hides(`class="tie"`)
	c.Visitor().Get(webtest.BoardJSONPath).Shows("body", `"more_tied":4,"tie":{"rank":2,"count":18,"schools":2}`)
}

func TestAddressesOutliveTheNameOfADistrictOrDivision(t *testing.T) {
	t.Parallel()
	c := webtest.NewCity(t, apptest.Open(t, apptest.Stores{}), nil)
	c.Administrator().Get("/admin/campaigns/read/schools").Submit("#rename-district", "renamed", "西区", "new_name", "东区").
		Is(http.StatusBadRequest).Shows(".error", "already").
		Submit("#rename-district", "new_name", "新区").Shows(".notice", "new name")
	c.Must(c.Schools.Update(c.Ctx, access.Operator(), c.Campaign.ID, 2, "二小", "高新区"))
	c.Change(c.Campaign, campaigns.Form{"divisions": "小学低段=1-3,高年级=4-6"})
	for range 2 { // before the boards have followed, and after
		c.Visitor().Get(webtest.EmbedPath+"?district=西区&division=低年级").Shows("h1", "高新区 · 小学低段").HasRows("1 A student 二小 10")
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
			c.Visitor().Get("/c/read/boards/students/"+period+"?division=高年级").Shows(".footnote", "9 ranked")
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
