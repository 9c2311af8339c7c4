// Package batch lets concurrent calls share one round trip to a store. Start with Queue.
package batch

import (
	"context"
	"runtime"
	"sync"
	"time"

	"daka/services/platform/problem"
)

const maxBatchSize = 512

// Queue runs calls in batches, one batch at a time. A batch is whatever arrived while the previous batch was running: waiting for a
// fuller one gained nothing measurable. No call joins a running batch, so each call sees all that was stored before it.
type Queue[In, Out any] struct {
	timeout time.Duration
	run     func(context.Context, []In) ([]Out, error)

	mutex    sync.Mutex
	waiting  []*batch[In, Out]
	draining bool
}

type batch[In, Out any] struct {
	deadline time.Time // the deadline of its latest call
	in       []In
	out      []Out
	err      error
	done     chan struct{}
}

// New returns a queue whose run gives one result per input, in order. Each call's timeout includes its wait in line.
func New[In, Out any](timeout time.Duration, run func(context.Context, []In) ([]Out, error)) *Queue[In, Out] {
	return &Queue[In, Out]{timeout: timeout, run: run}
}

// Lookup returns a queue that reads many keys at once. A key that is missing from read's map gives the zero value.
func Lookup[Key comparable, Value any](
	timeout time.Duration, read func(context.Context, []Key) (map[Key]Value, error),
) *Queue[Key, Value] {
	return New(timeout, func(ctx context.Context, keys []Key) ([]Value, error) {
		found, err := read(ctx, keys)
		if err != nil {
			return nil, err
		}
		values := make([]Value, len(keys))
		for i, key := range keys {
			values[i] = found[key]
		}
		return values, nil
	})
}

// Distinct returns a queue that reads each distinct key of a batch once. It suits a key that many callers ask for together.
func Distinct[Key comparable, Value any](timeout time.Duration, read func(context.Context, Key) (Value, error)) *Queue[Key, Value] {
	return Lookup(timeout, func(ctx context.Context, keys []Key) (map[Key]Value, error) {
		found := map[Key]Value{}
		for _, key := range keys {
			if _, known := found[key]; known {
				continue
			}
			value, err := read(ctx, key)
			if err != nil {
				return nil, err
			}
			found[key] = value
		}
		return found, nil
	})
}

// Do returns the result of one input. If ctx ends or the timeout passes first, the input may still be run.
func (q *Queue[In, Out]) Do(ctx context.Context, in In) (out Out, err error) {
	b, index := q.join(in)
	late := time.NewTimer(q.timeout)
	defer late.Stop()
	select {
	case <-b.done:
		if b.err != nil {
			return out, b.err
		}
		return b.out[index], nil
	case <-late.C:
		return out, context.DeadlineExceeded
	case <-ctx.Done():
		return out, ctx.Err()
	}
}

func (q *Queue[In, Out]) join(in In) (*batch[In, Out], int) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	if len(q.waiting) == 0 || len(q.waiting[len(q.waiting)-1].in) == maxBatchSize {
		q.waiting = append(q.waiting, &batch[In, Out]{done: make(chan struct{})})
	}
	if !q.draining {
		q.draining = true
		go q.drain()
	}
	last := q.waiting[len(q.waiting)-1]
	last.in = append(last.in, in)
	last.deadline = time.Now().Add(q.timeout)
	return last, len(last.in) - 1
}

func (q *Queue[In, Out]) drain() {
	for b := q.next(); b != nil; b = q.next() {
		q.finish(b)
	}
}

func (q *Queue[In, Out]) next() *batch[In, Out] {
	runtime.Gosched() // requests that are ready to run get their chance to join
	q.mutex.Lock()
	defer q.mutex.Unlock()
	if len(q.waiting) == 0 {
		q.draining = false
		return nil
	}
	first := q.waiting[0]
	q.waiting[0] = nil // lets the batch be collected
	q.waiting = q.waiting[1:]
	return first
}

func (q *Queue[In, Out]) finish(b *batch[In, Out]) {
	defer close(b.done)
	defer problem.CatchPanic(&b.err) // no request's own recovery covers this goroutine
	ctx, cancel := context.WithDeadline(context.Background(), b.deadline)
	defer cancel()
	b.out, b.err = q.run(ctx, b.in)
}
