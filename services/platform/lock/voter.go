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

var errPassedOver = errors.New("this server hung, and hasn't answered since")

// voter is one server of a Redlock. One that has hung is passed over until it answers a ping, since
// redsync would wait for it whenever the others disagree.
type voter struct {
	client              redis.UniversalClient
	dispensable         *semaphore.Weighted // shared, so that a majority is always asked
	passedOver, pinging atomic.Bool
}

func votersOf(clients []redis.UniversalClient) (voters []pools.Pool) {
	dispensable := semaphore.NewWeighted(int64(len(clients)-1) / 2)
	for _, client := range clients {
		voters = append(voters, &voter{client: client, dispensable: dispensable})
	}
	return voters
}

// Get lets a call finish after the majority has answered. redsync cancels it then, and a release
// that was never sent would leave this server locked for the rest of the lease.
func (v *voter) Get(ctx context.Context) (pools.Conn, error) {
	deadline, _ := ctx.Deadline() // every call of this package has one
	ctx, cancel := context.WithDeadline(context.WithoutCancel(ctx), deadline)
	if v.passedOver.Load() {
		go func() {
			defer cancel()
			v.ping(ctx)
		}()
		return nil, errPassedOver
	}
	conn, err := goredis.NewPool(v.client).Get(ctx)
	if err != nil {
		cancel()
		return nil, err
	}
	return call{Conn: conn, ended: func() {
		if cancel(); !time.Now().Before(deadline) {
			v.passOver()
		}
	}}, nil
}

func (v *voter) passOver() {
	if v.dispensable.TryAcquire(1) && v.passedOver.Swap(true) {
		v.dispensable.Release(1)
	}
}

func (v *voter) ping(ctx context.Context) {
	if v.pinging.Swap(true) {
		return
	}
	defer v.pinging.Store(false)
	if v.client.Ping(ctx).Err() == nil && v.passedOver.Swap(false) {
		v.dispensable.Release(1)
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
