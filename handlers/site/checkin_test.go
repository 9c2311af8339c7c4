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
			visitor.Get(webtest.MePath).Shows("[role=status]", "Done", "+10 credits", "A run of 1 day.", "You are today's 2nd.")
			f.WantEntries(f.Zhang, 1)
		}
	})
}

func TestAGetNeverChecksIn(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	visitor := f.Student(f.Consenting(f.Zhang))
	visitor.Get(webtest.CheckInPath).Is(http.StatusMethodNotAllowed).Shows("main", "use its button")
	visitor.Send(http.MethodHead, webtest.CheckInPath, "", nil).Is(http.StatusMethodNotAllowed)
	f.WantEntries(f.Zhang, 0)
}

func TestAClosedCampaignSaysWhenItOpensOrClosed(t *testing.T) {
	t.Parallel()
	for want, settings := range map[string]campaigns.Form{
		"opens on 11 Dec 2026 at 06:30":                     {"start": "2026-12-11", "opens": "06:30"},
		"Today's check-in opens at 12:01":                   {"opens": "12:01"},
		"closed at 12:00. It opens again tomorrow at 06:30": {"opens": "06:30", "closes": "12:00"},
		"has ended: check-in closed on 9 Dec 2026 at 21:00": {"end": "2026-12-09", "closes": "21:00"},
	} {
		f := webtest.NewFixture(t, settings)
		f.Student(f.Consenting(f.Zhang)).Post(webtest.CheckInPath).Is(http.StatusOK).Shows("[role=status]", want).Hides(webtest.CheckInPath)
		f.Visitor().Get("/c/read").Shows(".lead", want)
		f.WantEntries(f.Zhang, 0)
	}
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
	page := visitor.Get(webtest.MePath).
		Shows("[data-span=overall]", "3 25 credits").Shows("[data-span=day]", "1 15 credits").
		Shows("[data-span=week]", "2 25 credits").Shows("[data-span=month]", "3 25 credits").
		Shows("#ranks", "Rank 3 of 3: 15 credits behind", "一小 ranks 2 of 2 schools").
		Shows(".calendar [data-status=checked]", "9 Checked in 10 Checked in").Shows(".calendar [data-status=excused]", "5").
		Shows("#days", "10 Dec Checked in +10, bonus for a run of 2 +5 15").Hides("李四", "王五")
	page.HasRows() // the ranks missing among other children's rows would be classmates
	page.HasHeader("Cache-Control", "private, no-store")
	visitor.Get(webtest.MePath+"?period=day").Shows("#ranks", "You are first of 1!")
	visitor.Get(webtest.MePath + "?period=year").Is(http.StatusNotFound)
	visitor.Get(webtest.RankPath).Shows("body", `{"rank":3,"score":25,"total":3}`)
	visitor.Get(webtest.BoardPath).Shows("#own", "Rank 3 · 25 credits").HasRows("1 A student 二小 90")
}
