package jobs

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jonboulle/clockwork"

	"daka/services/domain/model"
	"daka/services/testkit/apptest"
	"daka/services/testkit/testenv"
)

func start(t *testing.T, run func(context.Context) error) *Scheduler {
	return startOn(t, apptest.Open(t, apptest.Stores{}), run)
}

func startOn(t *testing.T, app *apptest.App, run func(context.Context) error) *Scheduler {
	return startJob(t, app, job{"trial", oneServer, 10 * time.Millisecond, time.Hour, run}, clockwork.NewRealClock())
}

func startJob(t *testing.T, app *apptest.App, trial job, system clockwork.Clock) *Scheduler {
	scheduler, err := schedule(app.App, []job{trial}, system)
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
			var fixed atomic.Bool
			scheduler := start(t, func(context.Context) error {
				if fixed.Load() {
					return nil
				}
				return fail()
			})
			testenv.Eventually(t, "the job fails", func() bool { return scheduler.Runs()[0].Failing })
			fixed.Store(true)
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

func TestAJobThatHangsIsCutOffRecordedAndRunAgain(t *testing.T) {
	t.Parallel()
	var runs atomic.Int64
	hang := func(ctx context.Context) error {
		runs.Add(1)
		<-ctx.Done()
		return ctx.Err()
	}
	trial := job{"trial", oneServer, 10 * time.Millisecond, 10 * time.Millisecond, hang}
	scheduler := startJob(t, apptest.Open(t, apptest.Stores{}), trial, clockwork.NewRealClock())
	testenv.Eventually(t, "the job runs again", func() bool { return runs.Load() > 1 })
	testenv.Must(t, scheduler.Stop())
	if run := scheduler.Runs()[0]; !run.Failing || !strings.Contains(run.LastError, "deadline") {
		t.Errorf("the hang isn't recorded: %+v", run)
	}
}

// settableClock is like the system's: setting it moves the date, but neither timers nor the time that has passed.
type settableClock struct {
	clockwork.Clock
	setBack atomic.Int64
}

func (c *settableClock) Now() time.Time { return c.Clock.Now().Add(-time.Duration(c.setBack.Load())) }

func TestJobsGoOnWhenTheClockStepsBack(t *testing.T) {
	t.Parallel()
	var runs atomic.Int64
	system := &settableClock{Clock: clockwork.NewRealClock()}
	count := func(context.Context) error {
		if runs.Add(1) == 3 {
			system.setBack.Store(int64(time.Hour))
		}
		return nil
	}
	scheduler := startJob(t, apptest.Open(t, apptest.Stores{}), job{"trial", everyServer, 10 * time.Millisecond, time.Hour, count}, system)
	testenv.Eventually(t, "the job goes on", func() bool { return runs.Load() > 10 })
	testenv.Must(t, scheduler.Stop())
}

func TestEveryJobRunsCleanlyAtStart(t *testing.T) {
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		app.Campaign(nil)
		scheduler, err := New(app.App)
		testenv.Must(t, err)
		scheduler.Start()
		testenv.Eventually(t, "every job has run", func() bool {
			return !slices.ContainsFunc(scheduler.Runs(), func(run model.JobRun) bool { return run.LastRun.IsZero() })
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
