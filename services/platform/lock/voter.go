package lock

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	pools "github.com/go-redsync/redsync/v4/redis"
	"github.com/go-redsync/redsync/v4/redis/goredis/v9"
	"github.com/redis/go-redis/v9"
	"golang.org/x/sync/semaphore"
)

var errSkipped = errors.New("this server hung, and hasn't answered since")

// voter is one server of a Redlock. A server that has hung is skipped until it answers a ping, since redsync would wait for it
// whenever the others disagree.
type voter struct {
	client           redis.UniversalClient
	skippable        *semaphore.Weighted // shared by all voters; limits skipping, so that a majority is always asked
	skipped, pinging atomic.Bool
}

func votersOf(clients []redis.UniversalClient) (voters []pools.Pool) {
	skippable := semaphore.NewWeighted(int64(len(clients)-1) / 2)
	for _, client := range clients {
		voters = append(voters, &voter{client: client, skippable: skippable})
	}
	return voters
}

// Get lets a call finish after the majority has answered. redsync cancels it then, and a release
// that was never sent would leave this server locked for the rest of the lease.
func (v *voter) Get(ctx context.Context) (pools.Conn, error) {
	deadline, _ := ctx.Deadline() // every call of this package has one
	ctx, cancel := context.WithDeadline(context.WithoutCancel(ctx), deadline)
	if v.skipped.Load() {
		go func() {
			defer cancel()
			v.ping(ctx)
		}()
		return nil, errSkipped
	}
	conn, err := goredis.NewPool(v.client).Get(ctx)
	if err != nil {
		cancel()
		return nil, err
	}
	return call{Conn: conn, ended: func() {
		cancel()
		if !time.Now().Before(deadline) {
			v.skip()
		}
	}}, nil
}

func (v *voter) skip() {
	if v.skippable.TryAcquire(1) && v.skipped.Swap(true) {
		v.skippable.Release(1)
	}
}

func (v *voter) ping(ctx context.Context) {
	if v.pinging.Swap(true) {
		return
	}
	defer v.pinging.Store(false)
	if v.client.Ping(ctx).Err() == nil && v.skipped.Swap(false) {
		v.skippable.Release(1)
	}
}

type call struct {
	pools.Conn
	ended func()
}

func (c call) Close() error {
	defer c.ended()
	return c.Conn.Close()
}
