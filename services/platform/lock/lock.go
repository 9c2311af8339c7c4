// Package lock lets one holder at a time do a piece of work, in one process or across many.
//
// A lock only saves wasted work. A holder can be paused past its lease, so whatever it writes
// must be fenced or harmless to repeat.
package lock

import (
	"context"
	"errors"
	"net"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v5"
)

// forgivenTimeouts is how many network timeouts a waiting caller retries: enough for a slow moment, but not for a server that hangs.
const forgivenTimeouts = 3

// ErrBusy says that another holder has the lock.
var ErrBusy = errors.New("the lock is held")

// errLost is the cause of a work context that was cancelled because its lease ran out.
var errLost = errors.New("the lock was lost")

// Locker hands out named locks.
type Locker struct {
	// try takes a lock without waiting. It calls lost if the lease runs out before release.
	try func(ctx context.Context, name string, lost func()) (release func(), err error)
}

// heldKey is the context key that marks a lock as held.
type heldKey struct {
	locker *Locker
	name   string
}

// Hold takes the named lock, waiting at most wait, and returns a context and a release function. The context is cancelled with the
// cause errLost if the lease runs out. The lock is re-entrant: with that context, the holder can take it again.
func (l *Locker) Hold(ctx context.Context, name string, wait time.Duration) (context.Context, func(), error) {
	if ctx.Value(heldKey{locker: l, name: name}) != nil {
		return ctx, func() {}, context.Cause(ctx)
	}
	ctx, cancel := context.WithCancelCause(ctx)
	release, err := l.acquire(ctx, name, wait, func() { cancel(errLost) })
	if err != nil {
		cancel(err)
		return nil, nil, err
	}
	return context.WithValue(ctx, heldKey{locker: l, name: name}, true), sync.OnceFunc(func() {
		cancel(nil)
		release()
	}), nil
}

// Run calls work while it holds the named lock.
func (l *Locker) Run(ctx context.Context, name string, wait time.Duration, work func(context.Context) error) error {
	ctx, release, err := l.Hold(ctx, name, wait)
	if err != nil {
		return err
	}
	defer release()
	err = work(ctx)
	if err != nil && errors.Is(context.Cause(ctx), errLost) {
		return errors.Join(errLost, err)
	}
	return err
}

func (l *Locker) acquire(ctx context.Context, name string, wait time.Duration, lost func()) (func(), error) {
	if wait <= 0 {
		return l.try(ctx, name, lost)
	}
	delays := backoff.NewExponentialBackOff()
	delays.InitialInterval, delays.MaxInterval = 5*time.Millisecond, 100*time.Millisecond
	timeouts := 0
	return backoff.Retry(ctx, func() (func(), error) {
		release, err := l.try(ctx, name, lost)
		if err == nil || errors.Is(err, ErrBusy) {
			return release, err
		}
		if failure, ok := errors.AsType[net.Error](err); ok && failure.Timeout() && timeouts < forgivenTimeouts {
			timeouts++
			return nil, err
		}
		return nil, backoff.Permanent(err)
	}, backoff.WithBackOff(delays), backoff.WithMaxElapsedTime(wait))
}
