package jobs

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"daka/services/apptest"
	"daka/services/testenv"
)

func start(t *testing.T, run func(context.Context) error) *Scheduler {
	return startOn(t, apptest.Open(t, apptest.Stores{}), run)
}

func startOn(t *testing.T, app *apptest.App, run func(context.Context) error) *Scheduler {
	scheduler, err := schedule(app.App, []job{{"trial", oneServer, 10 * time.Millisecond, run}})
	testenv.Must(t, err)
	scheduler.Start()
	return scheduler
}

func TestABrokenJobIsRecordedAndRunsAgain(t *testing.T) {
	for name, fail := range map[string]func() error{
		"error": func() error { return errors.New("disk full") },
		"panic": func() error { panic("disk full") },
	} {
		t.Run(name, func(t *testing.T) {
			var mended atomic.Bool
			scheduler := start(t, func(context.Context) error {
				if mended.Load() {
					return nil
				}
				return fail()
			})
			testenv.Eventually(t, "the job fails", func() bool { return scheduler.Runs()[0].Failing })
			mended.Store(true)
			testenv.Eventually(t, "the job recovers", func() bool { return !scheduler.Runs()[0].Failing })
			testenv.Must(t, scheduler.Stop())
			if run := scheduler.Runs()[0]; !strings.Contains(run.LastError, "disk full") || run.FailedAt.IsZero() {
				t.Errorf("the failure is forgotten: %+v", run)
			}
		})
	}
}

func TestStopCancelsARunningJobWithoutBlamingIt(t *testing.T) {
	var started, ended atomic.Bool
	scheduler := start(t, func(ctx context.Context) error {
		started.Store(true)
		<-ctx.Done()
		ended.Store(true)
		return ctx.Err()
	})
	testenv.Eventually(t, "the job starts", started.Load)
	testenv.Must(t, scheduler.Stop())
	if run := scheduler.Runs()[0]; !ended.Load() || run.Failing {
		t.Errorf("ended: %v, run: %+v", ended.Load(), run)
	}
}

func TestEveryJobRunsCleanlyAtStart(t *testing.T) {
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		app.Campaign(nil)
		scheduler, err := New(app.App)
		testenv.Must(t, err)
		scheduler.Start()
		testenv.Eventually(t, "every job has run", func() bool {
			return !slices.ContainsFunc(scheduler.Runs(), func(run Run) bool { return run.LastRun.IsZero() })
		})
		testenv.Must(t, scheduler.Stop())
		for _, run := range scheduler.Runs() {
			if run.LastError != "" {
				t.Errorf("%s: %s", run.Job, run.LastError)
			}
		}
	})
}

func TestOneServerAtATimeRunsAJob(t *testing.T) {
	first := apptest.Open(t, apptest.Stores{Redis: true})
	var running, runs, overlaps atomic.Int64
	run := func(context.Context) error {
		if running.Add(1) > 1 {
			overlaps.Add(1)
		}
		time.Sleep(15 * time.Millisecond) // longer than the schedule, so that the other server tries meanwhile
		running.Add(-1)
		runs.Add(1)
		return nil
	}
	one, other := startOn(t, first, run), startOn(t, first.Another(t), run)
	testenv.Eventually(t, "the job has run often", func() bool { return runs.Load() > 20 })
	testenv.Must(t, one.Stop())
	before := runs.Load()
	testenv.Eventually(t, "the other server goes on", func() bool { return runs.Load() > before+2 })
	testenv.Must(t, other.Stop())
	if overlaps.Load() > 0 {
		t.Errorf("%d runs overlapped", overlaps.Load())
	}
}
