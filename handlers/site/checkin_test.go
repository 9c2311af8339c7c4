package site_test

import (
	"net/http"
	"testing"

	"daka/handlers/webtest"
	"daka/services/core/campaigns"
	"daka/services/testkit/apptest"
)

func TestOneTapChecksInAndASecondIsHarmless(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		f := webtest.FixtureOn(t, app, nil)
		f.CheckedIn(f.Li)
		visitor := f.Student(f.Consenting(f.Zhang))
		for range 2 {
			visitor.Staying().Post(webtest.CheckInPath).Is(http.StatusSeeOther).HasHeader("Location", webtest.MePath)
			visitor.Get(webtest.MePath).Says("[role=status]", "me.stamp").Says("[role=status]", "me.earned", "Count", 10).
				Says("[role=status]", "me.in_a_row", "Count", 1).Says("[role=status]", "me.arrival", "Nth", "2nd")
			f.WantEntries(f.Zhang, 1)
		}
	})
}

func TestAGetNeverChecksIn(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	visitor := f.Student(f.Consenting(f.Zhang))
	visitor.Get(webtest.CheckInPath).Is(http.StatusMethodNotAllowed).Says("main", "error.wrong_method")
	visitor.Send(http.MethodHead, webtest.CheckInPath, "", nil).Is(http.StatusMethodNotAllowed)
	f.WantEntries(f.Zhang, 0)
}

func TestAClosedCampaignSaysWhenItOpensOrClosed(t *testing.T) {
	t.Parallel()
	for phase, c := range map[string]struct {
		settings campaigns.Form
		values   []any
	}{
		"not_started":  {campaigns.Form{"start": "2026-12-11", "opens": "06:30"}, []any{"Date", "11 Dec 2026", "Opens", "06:30"}},
		"before_hours": {campaigns.Form{"opens": "12:01"}, []any{"Opens", "12:01"}},
		"after_hours":  {campaigns.Form{"opens": "06:30", "closes": "12:00"}, []any{"Closes", "12:00", "Opens", "06:30"}},
		"ended":        {campaigns.Form{"end": "2026-12-09", "closes": "21:00"}, []any{"Date", "9 Dec 2026", "Closes", "21:00"}},
	} {
		t.Run(phase, func(t *testing.T) {
			t.Parallel()
			f, want := webtest.NewFixture(t, c.settings), webtest.Text("phase_note."+phase, c.values...)
			f.Student(f.Consenting(f.Zhang)).Post(webtest.CheckInPath).Is(http.StatusOK).Shows("[role=status]", want).Hides(webtest.CheckInPath)
			f.Visitor().Get("/c/read").Shows(".lead", want)
			f.WantEntries(f.Zhang, 0)
		})
	}
}

func TestTodayGivesARankOnlyInTheUpperHalf(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, campaigns.Form{"missed_day": "keep"})
	f.History(f.Campaign, "一小,S7001,2026-12-09 08:00:00,10\n一小,S7002,2026-12-09 08:00:00,40\n二小,S7003,2026-12-09 08:00:00,90\n")
	middle, last := f.Student(f.Consenting(f.Li)), f.Student(f.Consenting(f.Zhang))
	f.Settle()
	middle.Get(webtest.MePath).Says("#rank", "me.rank", "Rank", 2, "Total", 3)
	last.Get(webtest.MePath).Says("#rank", "me.next_place", "Count", 30).Omits("me.rank")
	middle.Get(webtest.RanksPath).Says("#ranks", "me.gap", "Rank", 2, "Total", 3, "Count", 50)

	f.Clock.Set(webtest.January)
	f.Settle()
	last.Get(webtest.MePath).Says("#rank", "me.ranks").Omits("me.next_place").Omits("me.rank")
	last.Get(webtest.RanksPath).Says("#ranks", "me.well_earned", "Count", 10).Omits("me.keep_going").Omits("me.gap")
}

func TestAStudentOffThePublicBoardSeesWhereTheyStand(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, campaigns.Form{
		"missed_day": "keep", "student_rows": "1", "bonus_every": "2", "bonus_credits": "5", "excused": "2026-12-05",
	})
	f.History(f.Campaign, "一小,S7001,2026-12-09 08:00:00,10\n一小,S7002,2026-12-02 08:00:00,40\n二小,S7003,2026-12-08 08:00:00,90\n")
	f.Consenting(f.Li)
	visitor := f.CheckedIn(f.Zhang)
	f.Settle()
	visitor.Get(webtest.MePath).Says("#rank", "me.next_place", "Count", 15).Omits("me.rank").
		HasHeader("Cache-Control", "private, no-store")
	page := visitor.Get(webtest.RanksPath).
		Shows("[data-span=overall]", webtest.Text("me.on_board")+" "+webtest.Text("me.credits", "Count", 25)).
		Shows("[data-span=day]", "1 "+webtest.Text("me.credits", "Count", 15)).
		Shows("[data-span=week]", webtest.Text("me.on_board")+" "+webtest.Text("me.credits", "Count", 25)).
		Shows("[data-span=month]", webtest.Text("me.on_board")+" "+webtest.Text("me.credits", "Count", 25)).
		Says("#ranks", "me.keep_going", "Count", 15).Omits("me.gap").Says("#ranks", "me.school", "School", "一小", "Rank", 2, "Count", 2).
		Hides("李四", "王五")
	visitor.Get(webtest.ProgressPath).
		Shows(".calendar [data-status=checked]", "9 "+webtest.Text("status.checked")+" 10 "+webtest.Text("status.checked")).
		Shows(".calendar [data-status=excused]", "5").
		Shows("#days", "10 Dec "+webtest.Text("status.checked")+" +10, "+webtest.Text("why.bonus", "Run", 2)+" +5 15").Hides("李四", "王五")
	page.HasRows() // the ranks missing among other children's rows would be classmates
	page.HasHeader("Cache-Control", "private, no-store")
	visitor.Get(webtest.MePath+"?period=day").Says("#ranks", "me.leading", "Total", 1)
	visitor.Get(webtest.MePath + "?period=year").Is(http.StatusNotFound)
	visitor.Get(webtest.RankPath).Shows("body", `{"rank":3,"score":25,"total":3}`)
	visitor.Get(webtest.BoardPath).Says("#own", "me.on_board").Says("#own", "me.credits", "Count", 25).
		HasRows("1 " + webtest.Unnamed + " 二小 90")
}
