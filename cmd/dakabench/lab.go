//go:build linux

package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http/httptest"
	"slices"
	"sync/atomic"
	"syscall"
	"time"

	"daka/handlers"
	"daka/jobs"
	"daka/services"
	"daka/services/core/ledger"
	"daka/services/domain/model"
	"daka/services/storage/store"
)

// lab serves a copy of a seeded campaign inside this process, under a clock that can be moved.
// The campaign has ten districts and two divisions.
type lab struct {
	*run
	scheduler  *jobs.Scheduler
	ahead      atomic.Int64 // nanoseconds ahead of the real clock
	ids        []int64
	codes      []string // some students' sign-in codes
	emptyRedis float64  // the bytes that Redis uses before it holds any board
}

// inLab runs work in a new lab. No job runs until work starts the scheduler.
func (o options) inLab(ctx context.Context, results *report, work func(*lab) error) error {
	seeded, err := seed(ctx, o)
	if err != nil {
		return err
	}
	l := &lab{run: &run{options: o, results: results}, codes: seeded.codes}
	if err := l.open(ctx, seeded); err != nil {
		return errors.Join(err, l.stop())
	}
	return errors.Join(work(l), l.stop())
}

func (l *lab) now() time.Time { return time.Now().Add(time.Duration(l.ahead.Load())) }

func (l *lab) open(ctx context.Context, seeded campaign) (err error) {
	if err := l.startStores(ctx, seeded); err != nil {
		return err
	}
	l.emptyRedis = l.redisFigure(ctx, "memory", "used_memory:")
	if err := l.serve(ctx); err != nil {
		return err
	}
	if err := addGroups(ctx, l.app); err != nil {
		return err
	}
	if l.ids, err = l.app.DB.StudentIDs(ctx, l.campaign().ID); err != nil {
		return err
	}
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(l.ids), func(i, j int) { l.ids[i], l.ids[j] = l.ids[j], l.ids[i] })
	return l.app.BoardUpdater.Repair(ctx)
}

// serve starts a server with empty caches, which takes the place of any earlier one.
func (l *lab) serve(ctx context.Context) (err error) {
	config := services.Config{DataDir: l.copy.dir(), DatabaseURL: l.copy.databaseURL(), RedisURL: l.redisURL(), Now: l.now}
	if l.app, err = services.Open(ctx, config); err != nil {
		return err
	}
	l.closers = append(l.closers, l.app.Close)
	if l.scheduler, err = jobs.New(l.app); err != nil {
		return err
	}
	l.closers = append(l.closers, l.scheduler.Stop)
	site, err := handlers.New(l.app, l.scheduler, handlers.Config{})
	if err != nil {
		return err
	}
	server := httptest.NewServer(site)
	l.site = server.URL
	l.closers = append(l.closers, func() error { server.Close(); return nil })
	return nil
}

func (l *lab) campaign() *model.Campaign {
	all := l.app.Catalog.All()
	return all[slices.IndexFunc(all, func(c *model.Campaign) bool { return c.Slug == slug })]
}

func (l *lab) checkIn(ctx context.Context, ids []int64) error {
	campaign, now := l.campaign(), l.now()
	drafts := make([]ledger.Draft, len(ids))
	for i, id := range ids {
		drafts[i] = ledger.Draft{Entry: ledger.Attempt(id, campaign.Today(now), campaign.BaseCredits+id%11, now, model.FromTask)}
	}
	return l.app.DB.Write(ctx, func(tx *store.Tx) error {
		_, err := ledger.Append(ctx, tx, campaign.ID, now, drafts...)
		return err
	})
}

type shownBoard struct {
	AsOf   string `json:"as_of"`
	Period string
	Total  int
}

func (l *lab) board(ctx context.Context, path string) (board shownBoard, err error) {
	reply, err := get(ctx, l.site+"/api/v1/campaigns/"+slug+"/boards/"+path, "")
	if err != nil {
		return board, err
	}
	err = json.Unmarshal(reply.body, &board)
	return board, err
}

func (l *lab) redisFigure(ctx context.Context, section, field string) float64 {
	if l.redis == nil {
		return 0
	}
	return figure(l.redis.Info(ctx, section).Val(), field)
}

func (l *lab) redisMegabytes(ctx context.Context) float64 {
	return (l.redisFigure(ctx, "memory", "used_memory:") - l.emptyRedis) / megabyte
}

// cpu returns the milliseconds that this process and Redis spend on some work.
func (l *lab) cpu(ctx context.Context, work func() error) (float64, error) {
	spent := func() float64 {
		var usage syscall.Rusage
		_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only for a wrong argument
		redis := l.redisFigure(ctx, "cpu", "used_cpu_user:") + l.redisFigure(ctx, "cpu", "used_cpu_sys:")
		return float64(usage.Utime.Nano()+usage.Stime.Nano())/1e6 + 1000*redis
	}
	before := spent()
	err := work()
	return spent() - before, err
}

func (l *lab) verify(ctx context.Context) error {
	report, err := l.app.BoardUpdater.VerifyBoards(ctx, l.campaign().ID, nil)
	if len(report.Differences) > 0 {
		return fmt.Errorf("verify found %d differences, the first being %s", len(report.Differences), report.Differences[0])
	}
	return err
}
