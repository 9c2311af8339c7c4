package store

import "context"

// JoinServers registers a server with PostgreSQL until leave is called. Servers can run together only
// if all of them share their boards, and it reports false if this one can't.
func (db *DB) JoinServers(ctx context.Context, sharesBoards bool) (joined bool, leave func(), err error) {
	conn, err := db.writer.Conn(ctx)
	if err != nil {
		return false, nil, err
	}
	try := "pg_try_advisory_lock"
	if sharesBoards {
		try += "_shared"
	}
	err = conn.QueryRowContext(ctx, `SELECT `+try+`(hashtext('daka servers ' || current_schema()))`).Scan(&joined)
	leave = func() {
		// If the connection is gone, so is its lock.
		_, _ = conn.ExecContext(context.WithoutCancel(ctx), `SELECT pg_advisory_unlock_all()`)
		_ = conn.Close()
	}
	if !joined {
		leave()
	}
	return joined, leave, err
}
