package store

import (
	"context"
	"net"
	"sync"

	"github.com/jackc/pgx/v5/pgconn"
)

// sockets knows the open connections to PostgreSQL. After a failover they may all be silent, and
// database/sql has no way to end one that is in use.
type sockets struct {
	open sync.Map // of *socket
}

type socket struct {
	net.Conn
	of *sockets
}

func (s *socket) Close() error {
	s.of.open.Delete(s)
	return s.Conn.Close()
}

func (s *sockets) tracking(dial pgconn.DialFunc) pgconn.DialFunc {
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := dial(ctx, network, address)
		if err != nil {
			return nil, err
		}
		tracked := &socket{Conn: conn, of: s}
		s.open.Store(tracked, nil)
		return tracked, nil
	}
}

// cut fails every query in flight. The pool then connects anew.
func (s *sockets) cut() {
	for tracked := range s.open.Range {
		_ = tracked.(*socket).Close() // its user may have closed it meanwhile
	}
}
