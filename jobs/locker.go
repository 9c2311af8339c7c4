package jobs

import (
	"context"
	"errors"

	"github.com/go-co-op/gocron/v2"

	"daka/services/platform/lock"
)

// jobLocker is gocron's locker for one job, which gocron never runs twice at once.
type jobLocker struct {
	locks *lock.Locker
	// held is cancelled if the lock is lost. gocron can't pass it to the task, so the task reads it here.
	held    context.Context
	release func()
}

// Lock lets the job run unlocked if Redis is unreachable: the lock only saves repeated work, and imports and purges mustn't
// wait for Redis.
func (l *jobLocker) Lock(ctx context.Context, job string) (gocron.Lock, error) {
	held, release, err := l.locks.Hold(ctx, "job:"+job, 0)
	switch {
	case errors.Is(err, lock.ErrBusy), err != nil && ctx.Err() != nil:
		return nil, err
	case err != nil:
		held, release = ctx, func() {}
	}
	l.held, l.release = held, release
	return l, nil
}

func (l *jobLocker) Unlock(context.Context) error {
	l.release()
	return nil
}
