package lock

import (
	"context"
	"errors"
	"time"

	"github.com/go-redsync/redsync/v4"
	"github.com/redis/go-redis/v9"
)

// extensionsPerLease leaves the watchdog several tries before a lease runs out.
const extensionsPerLease = 5

// NewRedis returns a locker that excludes across processes. A lock lapses one lease after its
// holder dies. Given several independent servers it is Redlock, and needs a majority of them.
func NewRedis(prefix string, lease time.Duration, servers ...redis.UniversalClient) *Locker {
	mutexes := redsync.New(votersOf(servers)...)
	return &Locker{try: func(ctx context.Context, name string, lost func()) (func(), error) {
		mutex := mutexes.NewMutex(prefix+name, redsync.WithExpiry(lease), redsync.WithTimeoutFactor(1.0/extensionsPerLease),
			redsync.WithFailFast(true)) // the majority suffices, so a server that hangs delays nobody
		if err := mutex.TryLockContext(ctx); err != nil {
			return nil, classify(err)
		}
		stop, stopped := make(chan struct{}), make(chan struct{})
		go func() {
			defer close(stopped)
			watch(context.WithoutCancel(ctx), mutex, lease/extensionsPerLease, stop, lost)
		}()
		return func() { close(stop); <-stopped }, nil
	}}
}

func classify(err error) error {
	if isTaken(err) || errors.Is(err, redsync.ErrFailed) {
		return ErrBusy
	}
	if _, split := errors.AsType[*redsync.ErrNodeTaken](err); split {
		return ErrBusy
	}
	return err
}

func isTaken(err error) bool {
	_, taken := errors.AsType[*redsync.ErrTaken](err)
	return taken
}

// watch extends the lease until stop, and then releases it. Only this goroutine touches the
// mutex, which isn't safe for concurrent use.
func watch(ctx context.Context, mutex *redsync.Mutex, interval time.Duration, stop <-chan struct{}, lost func()) {
	briefly := func(call func(context.Context) (bool, error)) (bool, error) {
		ctx, cancel := context.WithTimeout(ctx, interval)
		defer cancel()
		return call(ctx)
	}
	expiry := time.AfterFunc(time.Until(mutex.Until()), lost)
	defer expiry.Stop()
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for {
		select {
		case <-stop:
			_, _ = briefly(mutex.UnlockContext) // if this fails, the lease runs out by itself
			return
		case <-ticker.C:
			if extended, err := briefly(mutex.ExtendContext); extended {
				expiry.Reset(time.Until(mutex.Until()))
			} else if isTaken(err) {
				lost()
			}
		}
	}
}
