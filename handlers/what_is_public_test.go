package handlers_test

import (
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
	"daka/services/platform/confirm"
	"daka/services/platform/sheet"
	"daka/services/school/records"
	"daka/services/school/rosters"
	"daka/services/testkit/apptest"
)

// everywhere lists the page, the embed, the JSON and the picture of one board.
func everywhere(board string) []string {
	path, filters, _ := strings.Cut(board, "?")
	return []string{
		"/c/read/boards/" + board, "/embed/read/" + board, "/api/v1/campaigns/read/boards/" + board,
		"/c/read/boards/" + path + "/picture.svg?" + filters,
	}
}

func TestAWithdrawalCoversEveryCampaignOfTheChild(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		f := webtest.FixtureOn(t, app, nil)
		phone := f.CheckedIn(f.Zhang)
		f.Copy(f.Campaign, campaigns.Form{"start": "2026-12-08"})
		phone.Get(webtest.NextMePath + "/data").Submit("#public-name form") // before any consent there
		f.Settle()
		f.Visitor().Get(webtest.BoardPath).HasRows("1 " + webtest.Unnamed + " 一小 10")
		phone.Post(webtest.MePath+"/public-name", "public_name", "on").Is(http.StatusOK)
		phone.Get(webtest.NextMePath).Submit(webtest.ConsentForm).Submit(webtest.CheckInForm)
		f.Settle()
		boards := []string{webtest.BoardPath, "/c/next/boards/students/overall"}
		for _, path := range boards {
			f.Visitor().Get(path).HasRows("1 张*丰 一小 10")
		}
		phone.Get(webtest.MePath + "/data").Submit("#public-name form")
		for _, path := range boards {
			f.Visitor().Get(path).HasRows("1 " + webtest.Unnamed + " 一小 10")
		}

		phone.Post(webtest.NextMePath+"/public-name", "public_name", "on").Is(http.StatusOK)
		f.Visitor().Get(webtest.BoardPath).HasRows("1 " + webtest.Unnamed + " 一小 10")
		phone.Get(webtest.MePath+"/data").Says("#public-name", "guardian.named_elsewhere").
			Submit(`#public-name form:not(:has([name="public_name"]))`)
		f.Visitor().Get(boards[1]).HasRows("1 " + webtest.Unnamed + " 一小 10")
	})
}

func TestNoSingleActMovesAPublicClassBoardBeforeMidnight(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		site := webtest.Serve(t, app)
		campaign := app.Campaign(campaigns.Form{
			"end": "2026-12-11", "missed_day": "keep", "bonus_every": "0", "make_ups": "2", "joining": "link",
		})
		students := app.Enrol(campaign, webtest.RosterRows("一小,一年级1班", 1, 10)+webtest.RosterRows("一小,一年级2班", 11, 10))
		app.History(campaign, "一小,1,2026-12-09 08:00,10\n一小,11,2026-12-09 08:00,20\n")
		look := func() (seen string) {
			app.Settle()
			for _, period := range []string{"overall", "day", "week", "month", "2026-12-08", "2026-12-10"} {
				seen += site.Visitor().Get("/api/v1/campaigns/read/boards/classes/" + period).Is(http.StatusOK).Body
			}
			return seen
		}
		before := look()
		day := site.Visitor().Get("/c/read/boards/classes/day").Shows("h1", "9 Dec").Says("main", "board.without_today")
		day.HasRows("1 一年级2班 一小 2.00", "2 一年级1班 一小 1.00")

		grant := func(student model.Student, day string) {
			record := site.Administrator().Get(fmt.Sprint("/admin/campaigns/read/students/", student.ID))
			record.Submit(`form[action$="/grant"]`, "day", day, "reason", "a").Is(http.StatusOK)
		}
		child := site.Student(app.Consenting(students[1]))
		child.Post(webtest.CheckInPath).Is(http.StatusOK)
		child.Post("/c/read/make-up", "day", "2026-12-09").Is(http.StatusOK)
		grant(students[2], "2026-12-08")
		joinPath := site.JoinPath(students[0].SchoolID)
		site.Visitor().Post(joinPath, "name", "赵六", "class", "一年级2班").Is(http.StatusOK)
		if after := look(); after != before {
			t.Errorf("the class boards moved from\n%s to\n%s", before, after)
		}
		app.Must(app.Boards.Drop(app.Ctx, campaign.ID))
		if after := look(); after != before {
			t.Errorf("the recovered class boards moved from\n%s to\n%s", before, after)
		}
		child.Get(child.Get("/c/read/boards/classes/day").Find("#live").AttrOr("href", "")).HasRows("1 一年级1班 1.00")
		child.Get(webtest.ClassBoardPath+"?school=1").Hides("/picture").Omits("board.without_today").HasRows("1 一年级1班 4.00", "2 一年级2班 1.82")

		app.History(campaign, "一小,12,2026-12-08 08:00,10\n")
		look()
		site.Visitor().Get(webtest.ClassBoardPath).HasRows("1 一年级2班 一小 3.00", "2 一年级1班 一小 1.00")
		app.Clock.Advance(24 * time.Hour)
		look()
		site.Visitor().Get(webtest.ClassBoardPath).HasRows("1 一年级1班 一小 4.00", "2 一年级2班 一小 2.73")
		site.Visitor().Get("/c/read/boards/classes/2026-12-08").HasRows("1 一年级1班 一小 1.00", "1 一年级2班 一小 1.00") // before 赵六 came

		// A grant during the appeals waits too.
		app.Clock.Advance(48 * time.Hour)
		before = look()
		grant(students[3], "2026-12-11")
		if after := look(); after != before {
			t.Errorf("the ended class boards moved from\n%s to\n%s", before, after)
		}
		app.Clock.Advance(24 * time.Hour)
		look()
		site.Visitor().Get("/c/read/boards/classes/day").HasRows("1 一年级1班 一小 1.00")
	})
}

func TestAChangeToOneChildsRowLeavesTheirClassAsItWasUntilMidnight(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		site := webtest.Serve(t, app)
		campaign := app.Campaign(campaigns.Form{"end": "2026-12-31", "missed_day": "keep", "bonus_every": "0"})
		var roster, history string
		for class := range 7 { // one class for each act, and one to move to
			roster += webtest.RosterRows(fmt.Sprintf("一小,一年级%d班", class+1), 12*class+1, 12)
			history += fmt.Sprintf("一小,%d,2026-12-08 08:00,110\n一小,%d,2026-12-09 08:00,%d\n", 12*class+1, 12*class+2, 22*(class+1))
		}
		students := app.Enrol(campaign, roster)
		app.History(campaign, history)
		look := func() (seen string) {
			app.Settle()
			for _, period := range []string{"overall", "day", "week", "month", "2026-12-08"} {
				seen += site.Visitor().Get("/api/v1/campaigns/read/boards/classes/" + period).Is(http.StatusOK).Body
			}
			return seen
		}
		correction := func(student model.Student) records.Correction {
			return records.Correction{
				Actor: access.Operator(), Campaign: campaign, StudentID: student.ID, Form: map[string]string{"reason": "a", "class": "一年级7班"},
			}
		}
		before := look()
		for _, act := range []struct {
			name string
			do   func() error
		}{
			{name: "a guardian's deletion", do: func() error { return app.Students.Delete(app.Ctx, students[0], true) }},
			{name: "a second deletion", do: func() error { return app.Students.DeleteEverywhere(app.Ctx, students[2], true) }},
			{name: "a disqualification", do: func() error { return app.Records.Disqualify(app.Ctx, correction(students[12])) }},
			{name: "a move", do: func() error { return app.Records.Move(app.Ctx, correction(students[24])) }},
			{name: "a merger", do: func() error {
				return app.Records.Merge(app.Ctx, access.Operator(), campaign.ID, students[36].ID, students[49].ID, confirm.Anything())
			}},
			{name: "a rebuild", do: func() error { return app.BoardUpdater.RequestRebuild(app.Ctx, access.Operator(), campaign.ID) }},
			{name: "the loss of the boards", do: func() error { return app.Boards.Drop(app.Ctx, campaign.ID) }},
		} {
			t.Run(act.name, func(t *testing.T) {
				if err := act.do(); err != nil {
					t.Fatal(err)
				}
				if after := look(); after != before {
					t.Errorf("the class boards moved from\n%s to\n%s", before, after)
				}
			})
		}
		site.Student(app.Consenting(students[1])).Get(webtest.ClassBoardPath+"?school=1").Shows("main", "一年级1班 2.20")

		app.Clock.Advance(24 * time.Hour)
		site.Case("a deletion before the boards have reached the new day", func(t *testing.T) {
			const path = "/api/v1/campaigns/read/boards/classes/overall"
			before := site.Visitor().Get(path).Is(http.StatusOK).Body
			app.Must(app.Students.Delete(app.Ctx, students[62], true))
			if after := site.Visitor().Get(path).Body; after != before {
				t.Errorf("the class board moved from\n%s to\n%s", before, after)
			}
		})
		look()
		site.Visitor().Get(webtest.ClassBoardPath).HasRows("1 一年级7班 一小 28.77", "2 一年级5班 一小 27.50", "3 一年级6班 一小 20.17",
			"4 一年级4班 一小 8.00", "5 一年级3班 一小 6.00", "6 一年级2班 一小 3.67", "7 一年级1班 一小 2.20")
		app.Must(app.Records.Reinstate(app.Ctx, correction(students[12])))
		look()
		site.Visitor().Get(webtest.ClassBoardPath).Shows("main", "一年级2班 一小 3.67")
		app.History(campaign, "一小,15,2026-12-09 08:00,2\n") // an import shows at once
		look()
		site.Visitor().Get(webtest.ClassBoardPath).Shows("main", "一年级2班 一小 13.00")
	})
}

// twoSchools has a class of 12 in each school, and returns a function that reads the public class board.
func twoSchools(t *testing.T) (*webtest.Site, *model.Campaign, func() string) {
	app := apptest.Open(t, apptest.Stores{})
	campaign := app.Campaign(campaigns.Form{"missed_day": "keep", "bonus_every": "0"})
	app.Enrol(campaign, "一小,一年级1班,2026000001,张三丰\n"+webtest.RosterRows("一小,一年级1班", 2, 11)+webtest.RosterRows("二小,一年级2班", 21, 12))
	app.History(campaign, "一小,2026000001,2026-12-08 08:00,110\n一小,2,2026-12-09 08:00,22\n二小,21,2026-12-09 08:00,33\n")
	app.Settle()
	site := webtest.Serve(t, app)
	return site, campaign, func() string {
		return site.Visitor().Get("/api/v1/campaigns/read/boards/classes/overall").Is(http.StatusOK).Body
	}
}

func TestAMoveByImportReachesClassBoardsAtMidnight(t *testing.T) {
	t.Parallel()
	site, campaign, look := twoSchools(t)
	before := look()
	file := []byte("school,class,student_no,name\n二小,一年级2班,2026000001,张三丰\n")
	plan, err := site.Rosters.Plan(site.Ctx, access.Operator(), campaign.ID, file, rosters.ReadOptions{})
	site.Must(err)
	plan.Decide(func(rosters.Match) bool { return true })
	site.Must(site.Rosters.Apply(site.Ctx, access.Operator(), plan, confirm.Anything(), nil))
	site.Settle()
	if after := look(); after != before {
		t.Errorf("the class board moved from\n%s to\n%s", before, after)
	}
	site.Clock.Advance(24 * time.Hour)
	site.Settle()
	site.Visitor().Get(webtest.ClassBoardPath).HasRows("1 一年级2班 二小 11.00", "2 一年级1班 一小 2.00")
}

func TestAnImportThatMovesOneChildFromEachOfManyClassesReachesClassBoardsAtMidnight(t *testing.T) {
	t.Parallel()
	app := apptest.Open(t, apptest.Stores{})
	campaign := app.Campaign(campaigns.Form{"missed_day": "keep", "bonus_every": "0"})
	var roster, history strings.Builder
	moves := []byte("school,class,student_no,name\n")
	for i := range 25 {
		fmt.Fprintf(&roster, "一小,一年级%d班,20260000%02d,张三丰\n", i+1, i)
		roster.WriteString(webtest.RosterRows(fmt.Sprintf("一小,一年级%d班", i+1), 1+10*i, 10))
		fmt.Fprintf(&history, "一小,20260000%02d,2026-12-09 08:00,%d\n", i, 11*(i+1))
		moves = fmt.Appendf(moves, "一小,一年级%d班,20260000%02d,张三丰\n", (i+1)%25+1, i)
	}
	app.Enrol(campaign, roster.String())
	app.History(campaign, history.String())
	app.Settle()
	site := webtest.Serve(t, app)
	look := func() string {
		return site.Visitor().Get("/api/v1/campaigns/read/boards/classes/overall").Is(http.StatusOK).Body
	}
	before := look()
	plan, err := site.Rosters.Plan(site.Ctx, access.Operator(), campaign.ID, moves, rosters.ReadOptions{})
	site.Must(err)
	plan.Decide(func(rosters.Match) bool { return true })
	site.Must(site.Rosters.Apply(site.Ctx, access.Operator(), plan, confirm.Anything(), nil))
	site.Settle()
	if after := look(); after != before || len(plan.Moved) != 25 {
		t.Errorf("with %d moves, the class board went from\n%s to\n%s", len(plan.Moved), before, after)
	}
	site.Clock.Advance(24 * time.Hour)
	site.Settle()
	site.Visitor().Get(webtest.ClassBoardPath).Shows("tbody tr:first-child", "一年级1班", "25.00")
}

func TestASchoolLessItsClassesNeverLeavesOneChild(t *testing.T) {
	t.Parallel()
	app := apptest.Open(t, apptest.Stores{})
	campaign := app.Campaign(campaigns.Form{"min_named_school": "5", "end": "2026-12-10", "missed_day": "keep", "bonus_every": "0"})
	students := app.Enrol(campaign,
		webtest.RosterRows("一小,一年级1班", 1, 12)+webtest.RosterRows("一小,一年级2班", 13, 10)+webtest.RosterRows("一小,六年级1班", 23, 1))
	app.History(campaign, "一小,1,2026-12-09 08:00,12\n一小,13,2026-12-09 08:00,20\n一小,23,2026-12-09 08:00,7\n")
	tier := map[string]string{"title": "金奖", "board": "classes", "measure": "rank", "bound": "2"}
	app.Must(app.Results.AddTier(app.Ctx, access.Operator(), campaign.ID, tier))
	app.Settle()
	site := webtest.Serve(t, app)
	if unnamed, err := app.Rosters.Unnamed(app.Ctx, access.Operator(), campaign); err != nil || fmt.Sprint(unnamed.Classes) != "[一小 一年级2班]" {
		t.Errorf("staff are told of %v (%v)", unnamed.Classes, err)
	}
	site.Student(app.Consenting(students[12])).Get(webtest.RanksPath).Shows("main", "一年级2班")
	for _, final := range []bool{false, true} {
		if final {
			site.Clock.Advance(24 * time.Hour)
			site.Finalise(campaign)
			site.Settle()
		}
		visitor := site.Visitor()
		visitor.Get(webtest.ClassBoardPath).Says("main", "board.classes_left_out").HasRows("1 一年级1班 一小 1.00")
		visitor.Get(webtest.ClassBoardPath+"?school=1").Says("main", "board.classes_left_out").HasRows("1 一年级1班 1.00")
		site.Student(students[12]).Get(webtest.ClassBoardPath).Says("#own", "board.own_left_out")
		site.Student(students[0]).Get(webtest.ClassBoardPath).Shows("#own", "1.00")
		if final {
			results := visitor.Get("/c/read/results").Says("main", "results.scores_hidden").Hides("2.00", "1.00")
			if got := fmt.Sprint(results.Texts(".award .roll li")); got != "[一年级1班 一小 一年级2班 一小]" {
				t.Errorf("the public winners are %s", got)
			}
			site.Student(students[12]).Get(webtest.RanksPath).Shows("main", "一年级2班")
			winners := app.CSV(func(out sheet.Writer) error {
				return app.Results.Export(app.Ctx, access.Operator(), app.Latest(campaign), 0, false, out)
			})
			if got := strings.Count(winners, "金奖"); got != 2 {
				t.Errorf("%d classes won, want both", got)
			}
		}
		pages := []string{"/c/read", "/c/read/schools/1", "/c/read/bulletin/2026-12-09"}
		for _, path := range slices.Concat(pages, everywhere("classes/2026-12-09"), everywhere("classes/overall?school=1")) {
			visitor.Get(path).Is(http.StatusOK).Hides("一年级2班").Hides("2.00")
		}
	}
}

func TestAClassIsHeldWhileARebuildIsPending(t *testing.T) {
	t.Parallel()
	site, campaign, look := twoSchools(t)
	before := look()
	site.Must(site.BoardUpdater.RequestRebuild(site.Ctx, access.Operator(), campaign.ID))
	site.Must(site.Students.Delete(site.Ctx, site.Roster(campaign)[0], true))
	site.Must(site.Catalog.Reload(site.Ctx))
	if after := look(); after != before {
		t.Errorf("the class board moved from\n%s to\n%s", before, after)
	}
}

func TestProvisionalAwardsToClassesMoveAtMidnight(t *testing.T) {
	t.Parallel()
	app := apptest.Open(t, apptest.Stores{})
	site := webtest.Serve(t, app)
	campaign := app.Campaign(campaigns.Form{"end": "2026-12-10", "missed_day": "keep", "bonus_every": "0"})
	students := app.Enrol(campaign, webtest.RosterRows("一小,一年级1班", 1, 10)+webtest.RosterRows("一小,一年级2班", 11, 10))
	app.History(campaign, "一小,1,2026-12-09 08:00,10\n一小,11,2026-12-09 08:00,10\n")
	tier := map[string]string{"title": "金奖", "board": "classes", "measure": "rank", "bound": "1"}
	app.Must(app.Results.AddTier(app.Ctx, access.Operator(), campaign.ID, tier))
	app.Clock.Advance(24 * time.Hour)
	app.Must(app.Results.Announce(app.Ctx, access.Operator(), campaign.ID, "2026-12-20"))
	site.Administrator().Get(fmt.Sprint("/admin/campaigns/read/students/", students[1].ID)).
		Submit(`form[action$="/grant"]`, "day", "2026-12-09", "reason", "a").Is(http.StatusOK)
	app.Settle()
	site.Visitor().Get("/c/read/results").Says("#classes", "results.winners", "Count", 2).Shows("#classes .tied", "一年级1班", "一年级2班")
	app.Clock.Advance(24 * time.Hour)
	app.Settle()
	site.Visitor().Get("/c/read/results").Says("#classes", "results.winners", "Count", 1).Shows("#classes", "一年级1班").Hides("一年级2班")
}

func TestAChildWhoseDivisionWouldGiveTheirClassAwayIsUnnamed(t *testing.T) {
	t.Parallel()
	c := webtest.NewCity(t, apptest.Open(t, apptest.Stores{}), nil)
	lone := c.Students[20]
	c.Student(lone).Get("/c/read/consent").Says("main", "consent.name_withheld").Omits("consent.if_chosen")
	c.Student(c.Students[0]).Get("/c/read/consent").Omits("consent.name_withheld")
	guardian := c.Student(c.Consenting(lone))
	c.Consenting(c.Students[30]) // whose school has only one class
	guardian.Get(webtest.MePath+"/data").Says("#public-name", "guardian.shown_as", "Shown", webtest.Unnamed).
		Says("#public-name", "consent.name_withheld")
	tier := map[string]string{"title": "金奖", "board": "students", "measure": "rank", "bound": "19"}
	c.Must(c.Results.AddTier(c.Ctx, access.Operator(), c.Campaign.ID, tier))
	for _, final := range []bool{false, true} {
		paths := []string{webtest.BoardPath, webtest.EmbedPath, webtest.BoardJSONPath}
		if final {
			c.Clock.Advance(24 * time.Hour)
			c.Finalise(c.Campaign)
			paths = append(paths, "/c/read/results")
		}
		c.Settle()
		for _, path := range paths {
			if named := strings.Count(c.Visitor().Get(path).Is(http.StatusOK).Body, "学*生"); named != 1 {
				t.Errorf("%s names %d children, want only the one of 二小", path, named)
			}
		}
		c.Visitor().Get(webtest.BoardPath + "?division=高年级").Hides("学*生")
	}
	_, token, _ := strings.Cut(guardian.Get(webtest.MePath+"/certificate").Find(".certificate-code").AttrOr("href", ""), "/certificates/")
	c.Visitor().Get("/c/read/certificates/"+token).Shows(".facts", "一小").Says(".facts", "board.anonymous")
	c.Must(c.Results.Reopen(c.Ctx, access.Operator(), c.Campaign.ID, "An appeal"))
	c.Visitor().Get("/c/read/certificates/"+token).Says("h1", "failure.about_certificate_reopened").Hides("一小")
}

// hamlets has a school of one pupil, one with four in the upper division, and one of twelve. The first of each checked in yesterday.
func hamlets(t *testing.T) (*webtest.Site, *model.Campaign, []model.Student) {
	app := apptest.Open(t, apptest.Stores{})
	campaign := app.Campaign(campaigns.Form{
		"min_named_school": campaigns.NewForm()["min_named_school"], "divisions": "低=1-3,高=4-6", "end": "2026-12-10", "missed_day": "keep",
		"min_enrolment": "1",
	})
	students := app.Enrol(campaign, "独苗小学,一年级1班,1,张三丰\n"+webtest.RosterRows("山村小学,五年级1班", 2, 2)+webtest.RosterRows("山村小学,六年级1班", 4, 2)+
		webtest.RosterRows("山村小学,一年级1班", 6, 6)+webtest.RosterRows("中心小学,一年级1班", 12, 12))
	for _, first := range []int{0, 1, 11} {
		app.District(campaign, students[first].SchoolID, "东区")
	}
	app.History(campaign, "独苗小学,1,2026-12-09 08:00,30\n山村小学,2,2026-12-09 08:00,20\n中心小学,12,2026-12-09 08:00,10\n")
	app.Consenting(students[0])
	app.Settle()
	return webtest.Serve(t, app), campaign, students
}

func TestASmallSchoolKeepsItsRowsButNotItsNameOrPage(t *testing.T) {
	t.Parallel()
	site, campaign, students := hamlets(t)
	smallSchool := webtest.Text("board.small_school")
	site.Student(students[0]).Get(webtest.MePath+"/data").
		Says("#public-name", "guardian.shown_as", "Shown", "张*丰", "School", webtest.Text("board.small_school")).
		Says("#public-name", "consent.school_withheld", "Number", 5)
	site.Student(students[0]).Get(webtest.RanksPath).Shows("#ranks", "独苗小学").Hides("/schools/1")
	tier := map[string]string{"title": "金奖", "board": "schools", "measure": "rank", "bound": "3"}
	site.Must(site.Results.AddTier(site.Ctx, access.Operator(), campaign.ID, tier))
	for _, final := range []bool{false, true} {
		if final {
			site.Clock.Advance(24 * time.Hour)
			site.Finalise(campaign)
			site.Settle()
		}
		visitor := site.Visitor()
		visitor.Get(webtest.BoardPath).Says("main", "board.small_shares", "Number", 5).
			HasRows("1 张*丰 "+smallSchool+" 30", "2 "+webtest.Unnamed+" "+smallSchool+" 20", "3 "+webtest.Unnamed+" 中心小学 10")
		visitor.Get("/c/read/boards/schools/overall").HasRows("1 "+smallSchool+" 30", "2 山村小学 20", "3 中心小学 10")
		for _, kind := range []string{"students", "schools", "per-student", "participation"} {
			for _, path := range everywhere(kind + "/2026-12-09") {
				visitor.Get(path).Says("body", "board.small_school").Hides("独苗", "/schools/1")
			}
			for _, path := range everywhere(kind + "/overall?division=高") {
				visitor.Get(path).Says("body", "board.small_school").Hides("山村", "/schools/2")
			}
		}
		for _, path := range []string{"/c/read", "/c/read/results", "/c/read/bulletin/2026-12-09"} {
			visitor.Get(path).Is(http.StatusOK).Hides("独苗", "/schools/1\"")
		}
		for _, path := range []string{"/c/read/schools/1", webtest.ClassBoardPath + "?school=1",
			"/oembed?url=" + webtest.ClassBoardPath + "%3Fschool=1"} {
			visitor.Get(path).Is(http.StatusNotFound).Hides("独苗")
		}
	}
	site.Change(campaign, campaigns.Form{"min_named_school": "1"})
	site.Visitor().Get(webtest.BoardPath).Omits("board.small_schools").Omits("board.small_shares").
		HasRows("1 张*丰 独苗小学 30", "2 "+webtest.Unnamed+" 山村小学 20", "3 "+webtest.Unnamed+" 中心小学 10")
}

func TestADistrictOfOneSmallSchoolKeepsItsRowButNotItsNameOrBoards(t *testing.T) {
	t.Parallel()
	site, campaign, students := hamlets(t)
	site.District(campaign, students[0].SchoolID, "高山乡")
	for _, tier := range []map[string]string{
		{"title": "金奖", "board": "students", "within": "district", "measure": "rank", "bound": "1"},
		{"title": "组织奖", "board": "districts", "measure": "rank", "bound": "2"},
	} {
		site.Must(site.Results.AddTier(site.Ctx, access.Operator(), campaign.ID, tier))
	}
	site.Clock.Advance(24 * time.Hour)
	for _, final := range []bool{false, true} {
		if final {
			site.Finalise(campaign)
		}
		site.Settle()
		visitor := site.Visitor()
		visitor.Get("/c/read/boards/districts/overall").Says("main", "board.small_districts", "Number", 5).
			HasRows("1 "+webtest.Text("board.small_district")+" 30.00", "2 东区 1.36")
		for _, path := range append(everywhere("districts/overall"), webtest.BoardPath, "/c/read", "/c/read/results") {
			visitor.Get(path).Is(http.StatusOK).Hides("高山乡")
		}
		for _, path := range everywhere("students/overall?district=高山乡") {
			visitor.Get(path).Is(http.StatusNotFound)
		}
		const board = "/api/v1/campaigns/read/boards/students/overall?district="
		if small, unknown := visitor.Get(board+"高山乡").Body, visitor.Get(board+"无此乡").Body; small != unknown {
			t.Errorf("a small district answers %s, and an unknown one %s", small, unknown)
		}
	}
	site.Case("a district's small share of a division", func(*testing.T) {
		visitor := site.Visitor()
		visitor.Get("/c/read/boards/districts/overall?division=高").HasRows("1 " + webtest.Text("board.small_district") + " 5.00")
		visitor.Get(webtest.BoardPath + "?division=高").Hides("东区")
		visitor.Get(webtest.BoardPath + "?division=高&district=东区").Is(http.StatusNotFound)
		visitor.Get(webtest.BoardPath + "?division=低&district=东区").Is(http.StatusOK)
	})
	site.Administrator().Get(webtest.AdminPath+"/embed").Is(http.StatusOK).Shows("main", "东区").Hides("高山乡")
	link := site.Student(students[0]).Get(webtest.MePath+"/certificate").Find(".certificate-code").AttrOr("href", "")
	_, token, _ := strings.Cut(link, "/certificates/")
	site.Visitor().Get("/c/read/certificates/"+token).Says(".facts", "board.small_district").Hides("高山乡")
	site.Administrator().Get(webtest.AdminPath+"/statistics").Shows("main", "高山乡")
}

func TestAnObserverLearnsNothingOfASmallSchoolsPupil(t *testing.T) {
	t.Parallel()
	site, campaign, _ := hamlets(t)
	observer := site.WithCampaignRole("observer@example.com",
		model.RoleAssignment{CampaignID: campaign.ID, Role: model.Observer, District: "东区"})
	look := func() (seen string) {
		site.Settle()
		for _, path := range []string{
			"/statistics/export/days", "/statistics/export/participation", "/statistics/export/runs", "/statistics/export/not-started",
			"/launch/export", "/report/export",
		} {
			seen += observer.Get(webtest.AdminPath + path + "?format=csv").Is(http.StatusOK).Body
		}
		return seen + observer.Get(webtest.AdminPath+"/launch").Text("main")
	}
	before := look()
	site.History(campaign, "独苗小学,1,2026-12-10 07:00,10\n")
	if after := look(); after != before {
		t.Errorf("one check-in changed\n%s into\n%s", before, after)
	}
	observer.Get(webtest.AdminPath+"/statistics").Shows("#participation", webtest.Text("statistics.enrolled")+" 22").
		Says("#participation", "statistics.small_schools", "Number", 5).Hides("独苗")
	observer.Get(webtest.AdminPath + "/statistics?school=1").Is(http.StatusForbidden)
	observer.Get(webtest.AdminPath + "/statistics/export/days?school=1").Is(http.StatusForbidden)
	site.Administrator().Get(webtest.AdminPath+"/statistics").Shows("#participation", webtest.Text("statistics.enrolled")+" 23")
}
