package rankings_test

import (
	"context"
	"errors"
	"testing"

	"daka/services/boards/rankings"
	"daka/services/core/campaigns"
	"daka/services/domain/scoring"
	"daka/services/testkit/apptest"
)

func TestReadersKeepTheOldBoardDuringARebuildAndChangesArrive(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		campaign, students := settled(app)
		var during string
		app.Must(app.BoardUpdater.Rebuild(app.Ctx, campaign.ID, func(int, int) {
			score(app, campaign, students[2], 50)
			// A refresh now must leave the change waiting for the new generation.
			if err := errors.Join(app.BoardUpdater.Refresh(app.Ctx), app.Rankings.Watch(app.Ctx)); err != nil {
				t.Error(err)
			}
			during = overall(app, campaign, rankings.Students)
		}))
		if during != "[30 20 10]" {
			t.Errorf("during the rebuild, a reader saw %q", during)
		}
		app.Must(app.BoardUpdater.Refresh(app.Ctx))
		expectOverall(app, campaign, rankings.Students, "[50 30 20]")
		expectOverall(app, campaign, rankings.Schools, "[50 50]")
	})
}

func TestAViewOutlivesTheRebuildThatReplacesIt(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		campaign, students := settled(app)
		view, err := app.Rankings.View(app.Ctx, campaign)
		app.Must(err)
		app.Must(app.BoardUpdater.Rebuild(app.Ctx, campaign.ID, nil))
		period, err := rankings.ParsePeriod(campaign, "overall", view.Current())
		app.Must(err)
		place, err := view.Place(app.Ctx, students[1].ID, period)
		if want := (rankings.Place{Rank: 2, Score: 20, Total: 3, Gap: 10}); err != nil || place != want {
			t.Errorf("got %+v, %v; want %+v", place, err, want)
		}
	})
}

func TestAnAbandonedRebuildIsDoneAgain(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		campaign, students := settled(app)
		ctx, cancel := context.WithCancel(app.Ctx)
		defer cancel()
		if err := app.BoardUpdater.Rebuild(ctx, campaign.ID, func(int, int) { cancel() }); err == nil {
			t.Fatal("the rebuild went on")
		}
		expectOverall(app, campaign, rankings.Students, "[30 20 10]")
		score(app, campaign, students[2], 50)
		app.Settle()
		expectOverall(app, campaign, rankings.Students, "[50 30 20]")
	})
}

func TestAPeriodThatRunsOutOfLeadersIsRefilled(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		campaign, students := settled(app)
		day := campaign.Today(app.Now())
		campaign = app.Change(campaign, campaigns.Form{"student_rows": "1"})
		app.Settle()
		for _, leader := range students[:2] {
			appendEntry(app, campaign, leader.ID, scoring.Entry{Day: day, Kind: scoring.Void})
		}
		if rows := app.Board(campaign, rankings.Students, day.String()).Rows; len(rows) != 1 || rows[0].ID != students[2].ID {
			t.Errorf("got %+v, want the third student", rows)
		}
	})
}
