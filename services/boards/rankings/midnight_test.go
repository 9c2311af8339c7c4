package rankings_test

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/redis/go-redis/v9"

	"daka/services/boards/rankings"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/civil"
	"daka/services/storage/boardstore"
	"daka/services/testkit/apptest"
)

// lastSunday is a campaign under the reset rule at 23:00 on Sunday, 31 May 2026, which ends a week and a month.
// All three students scored on Saturday, and only the first two today.
func lastSunday(app *apptest.App, settings campaigns.Form) (*model.Campaign, []model.Student) {
	app.Clock.Set("2026-05-30T12:00:00+08:00")
	form := campaigns.Form{"start": "2026-05-30", "end": "2026-06-09"}
	maps.Copy(form, settings)
	campaign := app.Campaign(form)
	students := app.Enrol(campaign, "东湖小学,1,001,张三\n东湖小学,1,002,李四\n南沙小学,1,003,王五\n")
	app.Settle()
	for i, student := range students {
		score(app, campaign, student, int64(10+i))
	}
	app.Clock.Set("2026-05-31T23:00:00+08:00")
	app.Settle()
	score(app, campaign, students[0], 20)
	app.Settle()
	score(app, campaign, students[1], 30) // which no refresh has seen by midnight
	return app.Latest(campaign), students
}

func TestMidnightsTakeNoPassOverTheLedger(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		settings          campaigns.Form
		next              string
		overall, lastWeek string
	}{
		"a week and a month end": {nil, "2026-06-01", "41 30", ""},
		"the campaign ends":      {campaigns.Form{"end": "2026-05-31"}, "2026-06-01", "41 30", "41 30 12"},
		"once a day":             {campaigns.Form{"publishing": "daily"}, "2026-06-01", "41 30", "41 30 12"},
		"down for nine days":     {campaigns.Form{"missed_day": "keep"}, "2026-06-09", "41 30 12", ""},
		"down past the end":      {nil, "2026-07-20", "", ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
				campaign, _ := lastSunday(app, test.settings)
				before := boardState(app, campaign)
				app.Clock.Set(test.next + "T00:00:00+08:00")
				app.Must(app.BoardUpdater.RollDays(app.Ctx))
				expectOverall(app, campaign, rankings.Students, "["+test.overall+"]")
				for period, want := range map[string]string{
					"2026-05-30": "12 11 10", "2026-05-31": "30 20", "2026-W22": "41 30 12", "2026-05": "41 30 12", "week": test.lastWeek,
				} {
					expectRows(app, campaign, rankings.Students, period, want)
				}
				expectRows(app, campaign, rankings.Schools, "2026-05", "东湖小学71 南沙小学12")
				expectDifferences(app, campaign)
				if after := boardState(app, campaign); after.Snapshots != before.Snapshots || after.Generation != before.Generation+1 {
					t.Errorf("the boards went from %+v to %+v", before, after)
				}
			})
		})
	}
}

// dying is a process that is killed after so many Redis commands.
type dying struct {
	left  int
	death context.CancelFunc
}

func (*dying) DialHook(next redis.DialHook) redis.DialHook { return next }
func (*dying) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return next
}

func (d *dying) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, command redis.Cmder) error {
		err := next(ctx, command)
		if d.left--; d.left == 0 {
			d.death()
			return context.Canceled
		}
		return err
	}
}

func TestAKillAtAnyMomentOfMidnightLosesNothing(t *testing.T) {
	t.Parallel()
	for commands, killed := 1, true; killed; commands++ {
		app := apptest.Open(t, apptest.Stores{Redis: true})
		campaign, students := lastSunday(app, nil)
		app.Clock.Set("2026-06-01T00:00:00+08:00")
		ctx, kill := context.WithCancel(app.Ctx)
		victim := app.Another(t)
		client, _ := ownKeys(t, app, "*")
		client.AddHook(&dying{commands, kill})
		victim.BoardUpdater.Boards = boardstore.NewRedis(client, app.Installation.ID)
		killed = victim.BoardUpdater.RollDays(ctx) != nil
		kill()

		// Until a writer comes, readers have one day or the other, and never a mixture.
		app.Must(app.Rankings.Watch(app.Ctx))
		view, err := app.Rankings.View(app.Ctx, campaign)
		app.Must(err)
		place, err := view.Place(app.Ctx, students[2].ID, scoring.Period{Span: scoring.Overall})
		app.Must(err)
		got := fmt.Sprint(view.Current(), " ", overall(app, campaign, rankings.Students), " ", place.Score)
		if !slices.Contains([]string{"2026-05-31 [30 12 11] 12", "2026-05-31 [41 30 12] 12", "2026-06-01 [41 30] 0"}, got) {
			t.Fatalf("killed after %d commands, readers see %s", commands, got)
		}

		score(app, campaign, students[2], 5)
		expectRows(app, campaign, rankings.Students, "overall", "41 30 5")
		expectRows(app, campaign, rankings.Students, "2026-05", "41 30 12")
		expectDifferences(app, campaign)
		if !killed && commands < 10 {
			t.Fatalf("midnight took only %d commands", commands)
		}
	}
}

func TestAMakeUpThatWasHeldBackReachesClosedPeriodsAtMidnight(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(_ *testing.T, app *apptest.App) {
		campaign, students := lastSunday(app, campaigns.Form{"publishing": "daily"})
		app.Clock.Set("2026-06-03T12:00:00+08:00")
		app.Settle()
		sunday, _ := civil.ParseDay("2026-05-31")
		appendEntry(app, campaign, students[2].ID, scoring.Entry{Day: sunday, Kind: scoring.Attempt, Score: 50})
		expectRows(app, campaign, rankings.Students, "2026-05", "41 30 12")
		app.Clock.Set("2026-06-04T00:00:00+08:00")
		expectRows(app, campaign, rankings.Students, "2026-05", "62 41 30")
		expectDifferences(app, campaign)
	})
}
