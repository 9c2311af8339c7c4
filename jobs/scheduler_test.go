package jobs

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"daka/services"
	"daka/services/apptest"
	"daka/services/testenv"
)

func start(t *testing.T, run func(context.Context) error) *Scheduler {
	app := &services.App{Now: testenv.NewClock("2026-12-10T12:00:00+08:00").Now}
	scheduler, err := schedule(app, []job{{"trial", 10 * time.Millisecond, run}})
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
