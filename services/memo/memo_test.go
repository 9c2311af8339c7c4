package memo

import (
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
)

var errDown = errors.New("the source is down")

func newCache() *Cache[string, int, any] { return New[string, int](100, func(any) int { return 1 }) }

func TestGet(t *testing.T) {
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
		got, err := cache.Get(step.key, step.version, func() (any, error) { return step.built, step.buildErr })
		if got != step.want || !errors.Is(err, step.wantErr) {
			t.Fatalf("%s: got %v, %v; want %v, %v", step.name, got, err, step.want, step.wantErr)
		}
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
				got, err := cache.Get("a", 1, func() (any, error) {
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
