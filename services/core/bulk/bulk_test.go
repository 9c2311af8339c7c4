package bulk_test

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"

	"daka/services/boards/rankings"
	"daka/services/core/bulk"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/storage/store"
	"daka/services/testkit/apptest"
)

// fixture holds an import that gives each of three students 10 credits, in a chunk of their own.
type fixture struct {
	*apptest.App
	campaign *model.Campaign
	students []model.Student
	job      bulk.Job
}

func prepare(app *apptest.App) *fixture {
	campaign := app.Campaign(nil)
	students := app.Enrol(campaign, "东湖小学,1,001,张三\n东湖小学,1,002,李四\n南沙小学,1,003,王五\n")
	app.Settle()
	var chunks []bulk.Chunk
	for _, student := range students {
		entry := scoring.Entry{Day: campaign.Today(app.Now()), Kind: scoring.Attempt, Score: 10}
		chunks = append(chunks, bulk.Chunk{Attempts: []model.Entry{{Entry: entry, StudentID: student.ID}}})
	}
	job := bulk.Job{CampaignID: campaign.ID, Chunks: slices.Values(chunks), Commit: func(*store.Tx) error { return nil }}
	return &fixture{app, campaign, students, job}
}

// runUntilDeath runs a job that calls runtime.Goexit, which like a crash skips all error handling.
func (f *fixture) runUntilDeath(t *testing.T) {
	var group sync.WaitGroup
	group.Go(func() { t.Errorf("the import survived, with %v", f.Bulk.Run(f.Ctx, f.job)) })
	group.Wait()
}

func (f *fixture) expectEntries(q store.Queries, want int) {
	f.T.Helper()
	entries, err := q.Entries(f.Ctx, f.students[0].ID, f.students[1].ID, f.students[2].ID)
	if err != nil || len(entries) != want {
		f.T.Fatalf("got %d entries, %v; want %d", len(entries), err, want)
	}
}

func (f *fixture) expectSchools(want ...string) {
	f.T.Helper()
	var got []string
	for _, row := range f.Board(f.campaign, rankings.Schools, "overall").Rows {
		got = append(got, fmt.Sprint(row.Name, " ", row.Score))
	}
	if !slices.Equal(got, want) {
		f.T.Fatalf("got schools %q, want %q", got, want)
	}
}

func TestAnImportThatDiesBeforeItsCommitChangesNothing(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		f := prepare(app)
		f.job.Commit = func(*store.Tx) error { runtime.Goexit(); return nil }
		f.runUntilDeath(t)
		f.expectSchools()
		f.expectEntries(app.DB.Queries, 0)
	})
}

func TestARefusedImportChangesNothing(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		f, refusal := prepare(app), errors.New("refused")
		f.job.Commit = func(*store.Tx) error { return refusal }
		if err := app.Bulk.Run(app.Ctx, f.job); !errors.Is(err, refusal) {
			t.Errorf("got %v", err)
		}
		f.expectSchools()
		f.expectEntries(app.DB.Queries, 0)
	})
}

func TestAnImportThatDiesAfterItsCommitIsFinishedByAnother(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		f := prepare(app)
		f.job.Progress = func(int, int) { runtime.Goexit() }
		f.runUntilDeath(t)
		f.expectEntries(app.DB.Queries, 1)

		app.Must(app.BoardUpdater.Repair(app.Ctx))
		view, err := app.Rankings.View(app.Ctx, f.campaign)
		app.Must(err)
		if totals, err := view.Totals(app.Ctx); err != nil || totals.Checkins != 0 {
			t.Errorf("the boards show half an import: %+v, %v", totals, err)
		}

		// However long ago it began, a committed import is never swept away.
		app.Must(app.DB.Write(app.Ctx, func(tx *store.Tx) error { return tx.Sweep(app.Ctx, app.Now().Add(72*time.Hour)) }))
		app.Must(app.Another(t).Bulk.Finish(app.Ctx))
		f.expectEntries(app.DB.Queries, 3)
		f.expectSchools("东湖小学 20", "南沙小学 10")
	})
}

func TestAFreezeThatOvertakesAnImportShowsAllOfIt(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		f := prepare(app)
		// The freeze is set beforehand, since saving the settings would finish the import.
		app.Change(f.campaign, map[string]string{"publishing": "frozen", "frozen_at": "2026-12-10T12:01"})
		f.job.Progress = func(int, int) { runtime.Goexit() }
		f.runUntilDeath(t)
		app.Clock.Advance(2 * time.Minute)
		f.expectSchools("东湖小学 20", "南沙小学 10")
	})
}

func TestASnapshotNeverHoldsHalfAnImport(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		f := prepare(app)
		f.job.Progress = func(int, int) { runtime.Goexit() }
		f.runUntilDeath(t)
		app.Must(app.Bulk.Read(app.Ctx, func(q store.Queries) error {
			f.expectEntries(q, 3)
			return nil
		}))
	})
}

func TestTheSameAttemptsAreStoredOnce(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(_ *testing.T, app *apptest.App) {
		f := prepare(app)
		app.Must(app.Bulk.Run(app.Ctx, f.job))
		app.Must(app.Bulk.Run(app.Ctx, f.job))
		f.expectEntries(app.DB.Queries, 3)
	})
}

func TestAStudentWhoseSchoolIsCorrectedTakesTheCreditsAlong(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(_ *testing.T, app *apptest.App) {
		f := prepare(app)
		app.Must(app.Bulk.Run(app.Ctx, f.job))
		f.expectSchools("东湖小学 20", "南沙小学 10")
		f.students[0].School = "南沙小学"
		f.job.Chunks = slices.Values([]bulk.Chunk{{Changed: f.students[:1], Moves: true}})
		app.Must(app.Bulk.Run(app.Ctx, f.job))
		f.expectSchools("南沙小学 20", "东湖小学 10")
	})
}
