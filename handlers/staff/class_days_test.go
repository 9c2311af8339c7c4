package staff_test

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
	"daka/services/testkit/apptest"
)

func TestTheGridShowsWhoIsShortOfACertificate(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		// It is 10 December, so three days are left, and a certificate takes five.
		f := webtest.FixtureOn(t, app, campaigns.Form{"start": "2026-11-01", "end": "2026-12-12", "make_ups": "0"})
		f.Must(f.Results.SetFinishDays(f.Ctx, access.Operator(), f.Campaign.ID, "5"))
		children := f.Enrol(f.Campaign, "一小,1班,1,林小满\n一小,1班,2,苏念\n一小,1班,3,白露\n一小,1班,4,周宁\n")[3:]
		var history strings.Builder
		for i, days := range []int{5, 3, 2, 1} {
			for day := range days {
				fmt.Fprintf(&history, "一小,%d,2026-11-0%d 08:00,1\n", i+1, day+1)
			}
		}
		f.History(f.Campaign, history.String())
		f.CheckedIn(children[3]) // today is among the days that the last child has, so it isn't also left
		teacher := f.Staff("t@example.com", f.Zhang.SchoolID, "1班")
		teacher.Post(fmt.Sprint(webtest.AdminPath, "/students/", children[1].ID, "/name"), "name", "=苏念").Is(http.StatusOK)
		grid := teacher.Get(teacher.Get(webtest.AdminPath + "/classes").Link("#class-tabs a:last-child"))
		wantProspects := func(reply *webtest.Reply, want ...string) {
			t.Helper()
			var got []string
			for _, note := range reply.Is(http.StatusOK).Find("[data-prospect]").EachIter() {
				got = append(got, note.AttrOr("data-prospect", ""))
			}
			if !slices.Equal(got, want) {
				t.Errorf("%s: got %q, want %q", reply.Address, got, want)
			}
		}
		wantProspects(grid, "reached", "on_the_way", "no_day_spare", "out_of_reach")
		grid.Says("#grid tbody tr:nth-child(2)", "class_days.needs", "Count", 2).Hides("张三丰")
		wantProspects(teacher.Get(grid.Link("#prospects a:last-child")), "out_of_reach")

		earlier := teacher.Get(grid.Link("[rel=next]")).Hides(`rel="next"`)
		checked := func(reply *webtest.Reply) int { return reply.Find("[data-day=checked]").Length() }
		if days := grid.Find("#grid thead th").Length() - 1; days != 28 || checked(grid) != 1 || checked(earlier) != 11 {
			t.Errorf("%d days show %d check-ins, and the earlier ones %d", days, checked(grid), checked(earlier))
		}

		rows := strings.Split(teacher.Get(grid.Link("#downloads a:last-child")).Body, "\n")
		if !strings.HasSuffix(rows[0], ",2026-12-09,2026-12-10") || !strings.HasPrefix(rows[2], "2,'=苏念,3,2,On the way,1,1,1,,") {
			t.Errorf("the download is %q", rows)
		}
		f.Administrator().Get("/admin/audit").Says("main", "action.export_class_days")

		f.Change(f.Campaign, campaigns.Form{"make_ups": "1"})
		wantProspects(teacher.Get(grid.Address), "reached", "on_the_way", "on_the_way", "no_day_spare")
		f.Clock.Advance(3 * 24 * time.Hour)
		over := f.Administrator().Get(grid.Address).Says("#prospects", "prospect.not_reached")
		wantProspects(over, "reached", "out_of_reach", "out_of_reach", "out_of_reach")
	})
}

func TestATeacherPrintsTheLetterAndIsToldOfNoCommand(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	teacher := f.Staff("t@example.com", f.Zhang.SchoolID, f.Zhang.Class)
	class := teacher.Get(webtest.AdminPath + "/classes")
	letter := teacher.Get(class.Link("#paper-consent a")).Is(http.StatusOK).Says("#stub", "letter.stub_yes")
	letter.Says("#unreachable", "origin.tell_office").Hides("--base-url")
	teacher.Get(letter.Link("main .actions a")).Is(http.StatusOK)
	f.Administrator().Get(letter.Address).Shows("#unreachable", "--base-url")
	f.Visitor().Get("/admin/signin").Hides("daka admin")
}
