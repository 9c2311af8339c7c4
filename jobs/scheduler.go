package jobs

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/go-co-op/gocron/v2"
	"github.com/jonboulle/clockwork"

	"daka/services"
	"daka/services/domain/model"
	"daka/services/platform/problem"
)

// Scheduler runs the jobs of one server.
type Scheduler struct {
	app   *services.App
	cron  gocron.Scheduler
	mutex sync.Mutex
	runs  []model.JobRun
}

// New returns a scheduler that is yet to be started.
func New(app *services.App) (*Scheduler, error) {
	return schedule(app, list(app), clockwork.NewRealClock())
}

func schedule(app *services.App, jobs []job, system clockwork.Clock) (*Scheduler, error) {
	cron, err := gocron.NewScheduler(gocron.WithLocation(time.UTC), gocron.WithClock(steady(system)))
	if err != nil {
		return nil, err
	}
	s := &Scheduler{app: app, cron: cron}
	for index, job := range jobs {
		s.runs = append(s.runs, model.JobRun{Job: job.name})
		task := func(ctx context.Context) { s.run(ctx, index, job) }
		options := []gocron.JobOption{
			gocron.WithName(job.name),
			gocron.WithSingletonMode(gocron.LimitModeReschedule),
			gocron.WithStartAt(gocron.WithStartImmediately()),
		}
		if job.where == oneServer {
			locker := &jobLocker{locks: app.Locks}
			task = func(context.Context) { s.run(locker.held, index, job) }
			options = append(options, gocron.WithDistributedJobLocker(locker))
		}
		if _, err := cron.NewJob(gocron.DurationJob(job.every), gocron.NewTask(task), options...); err != nil {
			return nil, errors.Join(err, cron.Shutdown())
		}
	}
	return s, nil
}

// Start runs every job now, and then on its schedule.
func (s *Scheduler) Start() { s.cron.Start() }

// Stop cancels the running jobs and waits for them, for at most 12 seconds.
func (s *Scheduler) Stop() error { return s.cron.Shutdown() }

// Runs returns the outcome of each job's latest run.
func (s *Scheduler) Runs() []model.JobRun {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.Clone(s.runs)
}

func (s *Scheduler) run(ctx context.Context, index int, job job) {
	started := s.app.Now()
	err := job.runOnce(ctx)
	if ctx.Err() != nil {
		return // the server is stopping, or another has taken the job over
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	run := &s.runs[index]
	// Jobs run several times a second, so log only when one starts or stops failing.
	switch {
	case err != nil && !run.Failing:
		slog.Error("job failed", "job", job.name, "error", err)
	case err == nil && run.Failing:
		slog.Info("job recovered", "job", job.name)
	}
	run.LastRun, run.Took, run.Failing = started, s.app.Now().Sub(started), err != nil
	s.app.Metrics.Job(job.name, run.Took, run.Failing)
	if err != nil {
		run.LastError, run.FailedAt = err.Error(), started
	}
}

func (j job) runOnce(ctx context.Context) (err error) {
	defer problem.CatchPanic(&err) // gocron would let it end the process
	ctx, cancel := context.WithTimeout(ctx, j.limit)
	defer cancel()
	return j.run(ctx)
}
