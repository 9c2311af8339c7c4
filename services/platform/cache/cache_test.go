package cache

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

var errDown = errors.New("the source is down")

func newCache() *Cache[string, int, any] { return New[string, int](100, func(any) int { return 1 }) }

func giving(value any, err error) Builder[any] {
	return func(context.Context) (any, error) { return value, err }
}

func TestAtOrBefore(t *testing.T) {
	cache := newCache()
	for _, step := range []struct {
		name, key         string
		version           int
		built, want       any
		buildErr, wantErr error
	}{
		{name: "a failure with nothing older", key: "a", version: 1, buildErr: errDown, wantErr: errDown},
		{name: "a miss", key: "a", version: 1, built: "first", want: "first"},
		{name: "a hit", key: "a", version: 1, built: "unused", want: "first"},
		{name: "another key", key: "b", version: 1, built: "other", want: "other"},
		{name: "a failure with an older value", key: "a", version: 2, buildErr: errDown, want: "first"},
		{name: "a new version", key: "a", version: 2, built: "second", want: "second"},
	} {
		t.Run(step.name, func(t *testing.T) {
			got, err := cache.AtOrBefore(t.Context(), step.key, step.version, giving(step.built, step.buildErr))
			if got != step.want || !errors.Is(err, step.wantErr) {
				t.Fatalf("got %v, %v; want %v, %v", got, err, step.want, step.wantErr)
			}
		})
	}
}

func TestCallersThatMissTogetherShareOneBuild(t *testing.T) {
	cache := newCache()
	synctest.Test(t, func(t *testing.T) {
		var builds atomic.Int64
		var callers sync.WaitGroup
		release := make(chan struct{})
		for range 20 {
			callers.Go(func() {
				got, err := cache.At(t.Context(), "a", 1, func(context.Context) (any, error) {
					builds.Add(1)
					<-release
					return "made", nil
				})
				if got != "made" || err != nil {
					t.Errorf("got %v, %v", got, err)
				}
			})
		}
		synctest.Wait()
		close(release)
		if callers.Wait(); builds.Load() != 1 {
			t.Errorf("built %d times", builds.Load())
		}
	})
}

func TestAHungBuildEndsByItselfAndOnlyThoseWhoAskForItGetTheOlderValue(t *testing.T) {
	cache := newCache()
	synctest.Test(t, func(t *testing.T) {
		if _, err := cache.At(t.Context(), "a", 1, giving("older", nil)); err != nil {
			t.Fatal(err)
		}
		hang := func(ctx context.Context) (any, error) {
			<-ctx.Done()
			return nil, ctx.Err()
		}
		left, leave := context.WithCancel(t.Context())
		leave()
		began := time.Now()
		var callers sync.WaitGroup
		for _, caller := range []struct {
			name    string
			ctx     context.Context
			get     func(context.Context, string, int, Builder[any]) (any, error)
			want    any
			wantErr error
			after   time.Duration
		}{
			{"the builder, who left", left, cache.At, nil, context.DeadlineExceeded, buildTimeout},
			{"one who needs this version", t.Context(), cache.At, nil, context.DeadlineExceeded, buildTimeout},
			{"one who takes an older", t.Context(), cache.AtOrBefore, "older", nil, waitTimeout},
			{"one who left", left, cache.At, nil, context.Canceled, 0},
		} {
			callers.Go(func() {
				got, err := caller.get(caller.ctx, "a", 2, hang)
				if got != caller.want || !errors.Is(err, caller.wantErr) || time.Since(began) != caller.after {
					t.Errorf("%s got %v, %v after %v", caller.name, got, err, time.Since(began))
				}
			})
			synctest.Wait()
		}
		callers.Wait()
	})
}
