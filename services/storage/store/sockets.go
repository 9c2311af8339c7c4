package store

import (
	"context"
	"net"
	"sync"

	"github.com/jackc/pgx/v5/pgconn"
)

// sockets tracks the open connections to PostgreSQL. After a failover they may all hang, and database/sql has no way to close a
// connection that is in use.
type sockets struct {
	open sync.Map // of *socket
}

type socket struct {
	net.Conn
	owner *sockets
}

func (s *socket) Close() error {
	s.owner.open.Delete(s)
	return s.Conn.Close()
}

func (s *sockets) tracking(dial pgconn.DialFunc) pgconn.DialFunc {
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := dial(ctx, network, address)
		if err != nil {
			return nil, err
		}
		tracked := &socket{Conn: conn, owner: s}
		s.open.Store(tracked, nil)
		return tracked, nil
	}
}

// closeAll closes every connection, which fails the queries in flight. The pool then reconnects.
func (s *sockets) closeAll() {
	for tracked := range s.open.Range {
		_ = tracked.(*socket).Close() // its user may have closed it meanwhile
	}
}
