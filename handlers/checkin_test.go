package handlers_test

import (
	"net/http"
	"testing"

	"daka/services/core/campaigns"
	"daka/services/testkit/apptest"
)

func TestOneTapChecksInAndASecondIsHarmless(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		f := fixtureOn(t, app, nil)
		f.checkedIn(f.li)
		visitor := f.Student(f.Consenting(f.zhang))
		for range 2 {
			wantHeader(t, visitor.Staying().Post(checkInPath).Is(http.StatusSeeOther), "Location", mePath)
			visitor.Get(mePath).Shows("[role=status]", "Done", "+10 credits", "A run of 1 day.", "You are today's 2nd.")
			f.wantEntries(f.zhang, 1)
		}
	})
}

func TestAGetNeverChecksIn(t *testing.T) {
	t.Parallel()
	f := newFixture(t, nil)
	visitor := f.Student(f.Consenting(f.zhang))
	visitor.Get(checkInPath).Is(http.StatusMethodNotAllowed).Shows("main", "use its button")
	visitor.Send(http.MethodHead, checkInPath, "", nil).Is(http.StatusMethodNotAllowed)
	f.wantEntries(f.zhang, 0)
}

func TestAClosedCampaignSaysWhenItOpensOrClosed(t *testing.T) {
	t.Parallel()
	for want, settings := range map[string]campaigns.Form{
		"opens on 11 Dec 2026 at 06:30":                     {"start": "2026-12-11", "opens": "06:30"},
		"Today's check-in opens at 12:01":                   {"opens": "12:01"},
		"closed at 12:00. It opens again tomorrow at 06:30": {"opens": "06:30", "closes": "12:00"},
		"has ended: check-in closed on 9 Dec 2026 at 21:00": {"end": "2026-12-09", "closes": "21:00"},
	} {
		f := newFixture(t, settings)
		f.Student(f.Consenting(f.zhang)).Post(checkInPath).Is(http.StatusOK).Shows("[role=status]", want).Hides(checkInPath)
		f.Visitor().Get("/c/read").Shows(".lead", want)
		f.wantEntries(f.zhang, 0)
	}
}

func TestAStudentOffThePublicBoardSeesWhereTheyStand(t *testing.T) {
	t.Parallel()
	f := newFixture(t, campaigns.Form{
		"missed_day": "keep", "student_rows": "1", "bonus_every": "2", "bonus_credits": "5", "excused": "2026-12-05",
	})
	f.History(f.campaign, "一小,S7001,2026-12-09 08:00:00,10\n一小,S7002,2026-12-02 08:00:00,40\n二小,S7003,2026-12-08 08:00:00,90\n")
	f.Consenting(f.li)
	visitor := f.checkedIn(f.zhang)
	f.Settle()
	page := visitor.Get(mePath).
		Shows("[data-span=overall]", "3 25 credits").Shows("[data-span=day]", "1 15 credits").
		Shows("[data-span=week]", "2 25 credits").Shows("[data-span=month]", "3 25 credits").
		Shows("#ranks", "Rank 3 of 3: 15 credits behind", "一小 ranks 2 of 2 schools").
		Shows(".calendar [data-status=checked]", "9 Checked in 10 Checked in").Shows(".calendar [data-status=excused]", "5").
		Shows("#days", "10 Dec Checked in +10, bonus for a run of 2 +5 15").Hides("李四", "王五")
	wantRows(t, page) // the ranks missing among other children's rows would be classmates
	wantHeader(t, page, "Cache-Control", "private, no-store")
	visitor.Get(mePath+"?period=day").Shows("#ranks", "You are first of 1!")
	visitor.Get(mePath + "?period=year").Is(http.StatusNotFound)
	visitor.Get(rankPath).Shows("body", `{"rank":3,"score":25,"total":3}`)
	wantRows(t, visitor.Get(boardPath).Shows("#own", "Rank 3 · 25 credits"), "1 A student 二小 90")
}
