package site_test

import (
	"net/http"
	"testing"
	"time"

	"daka/handlers/webtest"
	"daka/services/core/campaigns"
	"daka/services/storage/store"
	"daka/services/testkit/apptest"
)

const (
	classroomPath = "/admin/campaigns/read/schools/1/class-goal?class=向日葵班"
	goalEmbedPath = "/embed/read/goal"
)

// wantMinutes checks the goals of the first class and of the city, once their caches have expired.
func wantMinutes(f webtest.Fixture, class, city int) (classroom *webtest.Reply) {
	f.T.Helper()
	f.Clock.Advance(10 * time.Minute)
	f.Settle()
	f.Visitor().Get(goalEmbedPath).Says(".goal", "goal_words.minutes", "Done", city, "Target", 1000)
	return f.Administrator().Get(classroomPath).Says(".goal", "goal_words.minutes", "Done", class, "Target", 100)
}

func TestAGoalOfMinutesStandsStillInAFreezeAndSaysSo(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		f := webtest.FixtureOn(t, app, readingSettings)
		zhang, li, wang := f.Student(f.Consenting(f.Zhang)), f.Student(f.Consenting(f.Li)), f.Student(f.Consenting(f.Wang))
		wang.Post(webtest.CheckInPath, "minutes", "5")
		f.Clock.Advance(24 * time.Hour)
		zhang.Post(webtest.CheckInPath, "minutes", "10")
		li.Post(webtest.CheckInPath)
		wantMinutes(f, 10, 15).Omits("goal_held.frozen")

		f.Change(f.Campaign, campaigns.Form{"publishing": "frozen"})
		f.Clock.Advance(time.Minute)
		for _, minutes := range []string{"40", "30"} {
			zhang.Get(webtest.MePath).Submit("#reading form", "minutes", minutes).Is(http.StatusOK)
		}
		li.Get(webtest.MePath).Submit("#reading form", "minutes", "20").Is(http.StatusOK)
		wang.Post(webtest.CheckInPath, "minutes", "7")
		f.Administrator().Get(webtest.StudentPath(f.Wang)).Submit("#void", "entry", "2026-12-10 #1", "reason", "a").Is(http.StatusOK)
		f.Clock.Advance(24 * time.Hour)
		zhang.Post(webtest.CheckInPath, "minutes", "1")
		wantMinutes(f, 10, 15).Says("main", "goal_held.frozen")
		f.Visitor().Get(goalEmbedPath).Says("main", "goal_held.frozen")
		f.Visitor().Get("/c/read").Says("#goal-held", "goal_held.frozen")

		f.Change(f.Campaign, campaigns.Form{"publishing": "live", "frozen_at": ""})
		wantMinutes(f, 51, 58).Omits("goal_held.frozen")
		f.Visitor().Get("/c/read").Omits("goal_held.frozen")
	})
}

func TestAFrozenGoalOfMinutesFollowsADisqualification(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		f := webtest.FixtureOn(t, app, readingSettings)
		f.Student(f.Consenting(f.Wang)).Post(webtest.CheckInPath, "minutes", "5")
		f.Student(f.Consenting(f.Zhang)).Post(webtest.CheckInPath, "minutes", "10")
		f.Clock.Advance(time.Minute)
		f.Change(f.Campaign, campaigns.Form{"publishing": "frozen"})
		f.Clock.Advance(time.Hour)
		wantMinutes(f, 10, 15)
		f.Must(f.DB.Write(f.Ctx, func(tx *store.Tx) error { return tx.SetDisqualified(f.Ctx, f.Wang.ID, true) }))
		f.Clock.Advance(time.Hour)
		wantMinutes(f, 10, 10)
	})
}

func TestClearingAReadingLeavesAFrozenGoalAsItWas(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		f := webtest.FixtureOn(t, app, readingSettings)
		phone := f.Student(f.Consenting(f.Zhang))
		phone.Post(webtest.CheckInPath, "book", "小王子", "minutes", "10")
		wantMinutes(f, 10, 10)

		f.Change(f.Campaign, campaigns.Form{"publishing": "frozen"})
		f.Clock.Advance(time.Minute)
		for range 2 {
			phone.Get(webtest.MePath).Submit("#reading form", "book", "", "minutes", "").Says("#reading", "reading.ask").Hides("小王子")
			wantMinutes(f, 10, 10)
		}
		f.Change(f.Campaign, campaigns.Form{"publishing": "live", "frozen_at": ""})
		wantMinutes(f, 0, 0)
	})
}

func TestAGoalOfMinutesWaitsForMidnightWithDailyBoardsAndSaysSo(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, readingSettings)
	f.Change(f.Campaign, campaigns.Form{"publishing": "daily"})
	f.Clock.Advance(24 * time.Hour)
	f.Student(f.Consenting(f.Zhang)).Post(webtest.CheckInPath, "minutes", "10")
	wantMinutes(f, 0, 0).Says("main", "goal_held.daily")
	f.Visitor().Get("/c/read").Says("#goal-held", "goal_held.daily")
	f.Clock.Advance(24 * time.Hour)
	wantMinutes(f, 10, 10)
}
