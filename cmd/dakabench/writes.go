//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"daka/services/boards/rankings"
	"daka/services/core/access"
	"daka/services/domain/scoring"
)

const peakRate = 2000 // check-ins a second

var errNoStudentsLeft = errors.New("every student has checked in; take more --students or a shorter --duration")

func (r *run) checkins(ctx context.Context) error {
	return r.besideNginx(ctx, "Durable check-ins", func() (float64, error) {
		replies, rate, err := r.rate(ctx, load{
			method: http.MethodPost, url: r.site + checkinPath, cookies: r.fresh,
		}, "/c/:slug/checkin", http.StatusSeeOther)
		if err != nil {
			return 0, err
		}
		// One of wrk's threads may get ahead of the other, and begin its share again.
		if int(replies) > len(r.fresh)*9/10 {
			return 0, errNoStudentsLeft
		}
		r.confirmed += int(replies)
		return rate, r.settle(ctx)
	})
}

// lag measures the time from a check-in to the public board. The Nth check-in counts as shown once the board has N more students.
func (r *run) lag(ctx context.Context) error {
	var (
		before   = r.confirmed
		shownAt  []time.Time
		watching errgroup.Group
	)
	watch, stop := context.WithCancel(ctx)
	defer stop()
	watching.Go(func() error {
		return await(ctx, "the last check-in", func() (bool, error) {
			last := watch.Err() != nil
			shown, err := r.checkedInToday(ctx)
			for len(shownAt) < shown-before {
				shownAt = append(shownAt, time.Now())
			}
			return last, err
		})
	})
	taps, err := r.whileCheckingIn(ctx, peakRate, func() error {
		time.Sleep(r.Duration)
		return nil
	})
	if err == nil {
		err = r.settle(ctx)
	}
	stop()
	if err := errors.Join(err, watching.Wait()); err != nil {
		return err
	}
	lags := make([]float64, len(taps))
	for i, tap := range taps {
		lags[i] = shownAt[i].Sub(tap.due).Seconds()
	}
	slices.Sort(lags)
	r.results.add(fmt.Sprintf("From check-in to board at %d a second, 99th percentile", peakRate), "s", lags[len(lags)*99/100])
	return nil
}

func (r *run) rebuild(ctx context.Context) error {
	if err := r.browse(ctx); err != nil {
		return err
	}
	r.redisMemory(ctx, "Redis's memory, with every period browsed", "used_memory:")
	id := r.campaign.ID
	state, err := r.app.DB.BoardState(ctx, id)
	if err != nil {
		return err
	}
	err = r.timeAmidCheckins(ctx, "A full rebuild", func() error {
		if err := r.app.BoardUpdater.RequestRebuild(ctx, access.Operator(), id); err != nil {
			return err
		}
		return r.awaitGenerationAfter(ctx, state.Generation)
	})
	if err != nil {
		return err
	}
	r.redisMemory(ctx, "Redis's peak memory, while rebuilding", "used_memory_peak:")
	if r.redis == nil {
		return nil
	}
	return r.loseRedis(ctx)
}

// loseRedis flushes Redis and times the rebuild, including the time that the server takes to notice.
func (r *run) loseRedis(ctx context.Context) error {
	state, err := r.app.DB.BoardState(ctx, r.campaign.ID)
	if err != nil {
		return err
	}
	return r.timeAmidCheckins(ctx, "A rebuild after Redis is lost", func() error {
		if err := r.redis.FlushAllAsync(ctx).Err(); err != nil {
			return err
		}
		return r.awaitGenerationAfter(ctx, state.Generation)
	})
}

func (r *run) timeAmidCheckins(ctx context.Context, name string, work func() error) error {
	started := time.Now()
	taps, err := r.whileCheckingIn(ctx, eveningRate, work)
	if err != nil {
		return err
	}
	r.results.add(fmt.Sprintf("%s, while %d check-ins a second arrive", name, eveningRate), "s", time.Since(started).Seconds())
	var slowest time.Duration
	for _, tap := range taps {
		slowest = max(slowest, tap.confirmed.Sub(tap.due))
	}
	r.results.add(name+": the slowest check-in meanwhile", "s", slowest.Seconds())
	return r.settle(ctx)
}

func (r *run) browse(ctx context.Context) error {
	campaign := r.campaign
	for _, kind := range rankings.PublicKinds(campaign, nil) {
		for _, span := range scoring.Spans() {
			for _, period := range span.Between(campaign.First, campaign.Today(time.Now())) {
				if _, err := get(ctx, fmt.Sprintf("%s/c/%s/boards/%s/%s", r.site, slug, kind, period), ""); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (r *run) redisMemory(ctx context.Context, name, field string) {
	if r.redis != nil {
		r.results.add(name, "MB", figure(r.redis.Info(ctx, "memory").Val(), field)/megabyte)
	}
}
