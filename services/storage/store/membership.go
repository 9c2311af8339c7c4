package store

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5"
)

const (
	heartbeatInterval = time.Second
	heartbeatTimeout  = 5 * time.Second
)

// ErrOtherServer says that this server can't run beside one that has joined.
var ErrOtherServer = errors.New("another server is using this database; several can do so only if each has the same --redis")

var errFormerSession = errors.New("this server's former session is still ending")

// Membership registers a server among those that use one PostgreSQL database. Servers can run together only if all of them share their
// boards through Redis. A membership is an advisory lock, and so ends with its connection.
type Membership struct {
	db           *DB
	sharesBoards bool
	conn         *pgx.Conn // nil while the lock isn't held
	session      struct {  // the latest PostgreSQL session that asked for the lock
		pid   int64
		began time.Time
	}
}

// Join registers a server with PostgreSQL, or returns ErrOtherServer.
func (db *DB) Join(ctx context.Context, sharesBoards bool) (*Membership, error) {
	m := &Membership{db: db, sharesBoards: sharesBoards}
	return m, m.connect(ctx)
}

// KeepAlive watches the membership's connection until ctx ends. If the connection breaks or hangs, as in a restart or a failover, Keep
// closes all other connections too, and joins again. It returns ErrOtherServer if another server has taken over meanwhile.
func (m *Membership) KeepAlive(ctx context.Context) error {
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(heartbeatInterval):
		}
		if m.conn != nil {
			err := m.heartbeat(ctx)
			if err == nil || ctx.Err() != nil {
				continue
			}
			slog.Error("the database doesn't answer, so every connection to it is closed", "error", err)
			m.db.sockets.closeAll()
			m.Leave()
		}
		err := m.connect(ctx)
		if errors.Is(err, ErrOtherServer) {
			return err
		}
		if err == nil {
			slog.Info("the database answers again")
		}
	}
}

func (m *Membership) heartbeat(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, heartbeatTimeout)
	defer cancel()
	return m.conn.Ping(ctx)
}

func (m *Membership) connect(ctx context.Context) (err error) {
	if m.conn, err = pgx.ConnectConfig(ctx, m.db.postgres); err != nil {
		return err
	}
	if err = m.lock(ctx); err != nil {
		m.Leave()
	}
	return err
}

func (m *Membership) lock(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, heartbeatTimeout)
	defer cancel()
	if err := prepareConnection(ctx, m.conn); err != nil {
		return err
	}
	// PostgreSQL may not have noticed that the old connection is gone, and would take its lock for another server's.
	former, err := m.conn.Exec(ctx, `SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE pid = $1 AND backend_start = $2`,
		m.session.pid, m.session.began)
	if err != nil {
		return err
	}
	if former.RowsAffected() > 0 {
		return errFormerSession
	}
	// The session is recorded first, because the lock may be granted although the reply is lost.
	err = m.conn.QueryRow(ctx, `SELECT pid, backend_start FROM pg_stat_activity WHERE pid = pg_backend_pid()`).
		Scan(&m.session.pid, &m.session.began)
	if err != nil {
		return err
	}
	try := "pg_try_advisory_lock"
	if m.sharesBoards {
		try += "_shared"
	}
	var joined bool
	if err := m.conn.QueryRow(ctx, `SELECT `+try+serversLock).Scan(&joined); err != nil {
		return err
	}
	if !joined {
		return ErrOtherServer
	}
	return nil
}

const serversLock = `(hashtext('daka servers ' || current_schema()))`

// Leave ends the membership. Keep must have returned.
func (m *Membership) Leave() {
	if m.conn == nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), closeTimeout)
	defer cancel()
	// Closing would release the lock too, but perhaps only after the next server has asked for it.
	_, _ = m.conn.Exec(ctx, `SELECT pg_advisory_unlock_all()`)
	_ = m.conn.Close(ctx)
	m.conn = nil
}
