package batch

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

func TestCallsDuringOneRunShareTheNext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var sizes []int
		release := make(chan struct{})
		doubles := New(time.Minute, func(_ context.Context, numbers []int) (out []int, _ error) {
			<-release
			sizes = append(sizes, len(numbers))
			for _, number := range numbers {
				out = append(out, 2*number)
			}
			return out, nil
		})
		var calls sync.WaitGroup
		for number := range 1 + maxBatchSize + 7 {
			calls.Go(func() {
				if got, err := doubles.Do(t.Context(), number); got != 2*number || err != nil {
					t.Errorf("%d gave %d, %v", number, got, err)
				}
			})
			synctest.Wait()
		}
		close(release)
		calls.Wait()
		if want := []int{1, maxBatchSize, 7}; !slices.Equal(sizes, want) {
			t.Errorf("batches of %v, want %v", sizes, want)
		}
	})
}

func TestEachCallGetsItsWholeTimeAndNoMore(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		hung := New(time.Second, func(ctx context.Context, _ []int) ([]int, error) {
			<-ctx.Done()
			return nil, ctx.Err()
		})
		var calls sync.WaitGroup
		for range 5 {
			calls.Go(func() {
				started := time.Now()
				if _, err := hung.Do(t.Context(), 0); !errors.Is(err, context.DeadlineExceeded) || time.Since(started) != time.Second {
					t.Errorf("%v after %v", err, time.Since(started))
				}
			})
			time.Sleep(300 * time.Millisecond)
		}
		calls.Wait()
		time.Sleep(time.Second) // for the last run to give up
	})
}

func TestACallerWhoLeavesStopsNobodyElse(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		names := Lookup(time.Minute, func(ctx context.Context, _ []int) (map[int]string, error) {
			time.Sleep(time.Second)
			return map[int]string{1: "one"}, ctx.Err()
		})
		left, leave := context.WithCancel(t.Context())
		leave()
		if _, err := names.Do(left, 1); !errors.Is(err, context.Canceled) {
			t.Errorf("the one who left got %v", err)
		}
		for key, want := range map[int]string{1: "one", 2: ""} {
			if got, err := names.Do(t.Context(), key); got != want || err != nil {
				t.Errorf("%d gave %q, %v", key, got, err)
			}
		}
	})
}

func TestAPanicFailsOnlyItsBatch(t *testing.T) {
	inverses := New(time.Minute, func(_ context.Context, numbers []int) ([]int, error) { return []int{1 / numbers[0]}, nil })
	if _, err := inverses.Do(t.Context(), 0); err == nil || !strings.Contains(err.Error(), "divide by zero") {
		t.Errorf("got %v", err)
	}
	if got, err := inverses.Do(t.Context(), 1); got != 1 || err != nil {
		t.Errorf("afterwards got %d, %v", got, err)
	}
}
