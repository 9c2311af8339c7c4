package lock

import (
	"context"

	pools "github.com/go-redsync/redsync/v4/redis"
)

// thorough lets a call to one server finish after the majority has answered. redsync cancels it then,
// and a release that was never sent would leave that server locked for the rest of the lease.
type thorough struct{ pools.Pool }

func (t thorough) Get(ctx context.Context) (pools.Conn, error) {
	deadline, _ := ctx.Deadline() // every call of this package has one
	ctx, cancel := context.WithDeadline(context.WithoutCancel(ctx), deadline)
	conn, err := t.Pool.Get(ctx)
	if err != nil {
		cancel()
		return nil, err
	}
	return thoroughConn{conn, cancel}, nil
}

type thoroughConn struct {
	pools.Conn
	cancel func()
}

func (c thoroughConn) Close() error {
	defer c.cancel()
	return c.Conn.Close()
}
