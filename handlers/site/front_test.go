package site_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"daka/handlers/webtest"
	"daka/services/core/campaigns"
	"daka/services/testkit/apptest"
)

func wantFrontBoards(t *testing.T, front *webtest.Reply, want ...string) {
	t.Helper()
	var got []string
	for _, section := range front.Find("[data-board]").EachIter() {
		got = append(got, section.AttrOr("data-board", ""))
	}
	if !slices.Equal(got, want) {
		t.Errorf("the front page shows the boards %q, want %q", got, want)
	}
}

func TestTheFrontPageLeadsWithWhatDiffers(t *testing.T) {
	t.Parallel()
	site := webtest.Serve(t, apptest.Open(t, apptest.Stores{}))
	campaign := site.Campaign(campaigns.Form{"start": "2026-12-08", "missed_day": "keep"})
	site.Enrol(campaign, webtest.RosterRows("一小,1班", 1, 20)+webtest.RosterRows("二小,1班", 21, 40))
	var history string
	for number := range 12 {
		history += fmt.Sprintf("一小,%d,2026-12-08 08:00,10\n二小,%d,2026-12-08 08:00,10\n", number+1, number+21)
	}
	site.History(campaign, history)
	front := func() *webtest.Reply {
		site.Settle()
		return site.Visitor().Get("/c/read")
	}
	site.Case("a tie fills the top", func(t *testing.T) {
		page := front().Says(".tie", "tie_lead.first", "Who", webtest.Text("tie_of.student", "Count", 24)).Hides(webtest.Unnamed)
		wantFrontBoards(t, page.Shows(`[data-board="participation"]`, "1 一小 20.00% 2 二小 10.00%"), "participation", "schools")
		for _, path := range []string{webtest.BoardPath, webtest.EmbedPath + "?rows=2"} {
			site.Visitor().Get(path).Shows("main", webtest.Unnamed).Hides("data-medal")
		}
	})
	site.Case("students differ", func(t *testing.T) {
		site.History(campaign, "一小,1,2026-12-09 08:00,30\n一小,2,2026-12-09 08:00,20\n一小,3,2026-12-09 08:00,20\n")
		page := front()
		wantFrontBoards(t, page, "students", "schools")
		if medals := page.Texts(`[data-board="students"] [data-medal]`); !slices.Equal(medals, []string{"1", "2", "2"}) {
			t.Errorf("the medals are %q", medals)
		}
	})
	site.Case("the students' board isn't public", func(t *testing.T) {
		site.Change(campaign, campaigns.Form{"student_boards": "school"})
		wantFrontBoards(t, front().Hides(`class="tie`), "participation", "schools")
	})
	site.Case("every board is off", func(t *testing.T) {
		site.Change(campaign, campaigns.Form{
			"class_boards": "off", "school_boards": "off", "per_student_boards": "off", "participation_boards": "off", "district_boards": "off",
		})
		wantFrontBoards(t, front().Shows(".figures", "24", "27").Says(".goal", "goals.city").Says("#trend", "bulletin.trend").Hides("/boards/"))
	})
}

func TestTheFrontPageOfThreeStudentsShowsThem(t *testing.T) {
	t.Parallel()
	site := webtest.Serve(t, apptest.Open(t, apptest.Stores{}))
	campaign := site.Campaign(campaigns.Form{"start": "2026-12-10"})
	site.Enrol(campaign, webtest.RosterRows("一小,1班", 1, 3))
	site.Settle()
	site.Visitor().Get("/c/read").Says(".empty", "board.empty")
	site.History(campaign, "一小,1,2026-12-10 08:00,10\n一小,2,2026-12-10 08:00,10\n一小,3,2026-12-10 08:00,10\n")
	site.Clock.Advance(time.Second)
	site.Settle()
	wantFrontBoards(t, site.Visitor().Get("/c/read"), "students", "schools")
	site.Change(campaign, campaigns.Form{"student_boards": "off"})
	wantFrontBoards(t, site.Visitor().Get("/c/read"), "schools")
}
