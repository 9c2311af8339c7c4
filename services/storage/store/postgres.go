package store

import (
	"cmp"
	"context"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
)

const (
	pooledConnections = 15 // a server has one more, for its Membership
	connectTimeout    = 5 * time.Second
	// A connection that was idle for longer than trustedIdle must answer within pingTimeout before it is used.
	trustedIdle = time.Second
	pingTimeout = 2 * time.Second
)

// OpenPostgres connects to a database and brings its schema up to date.
func OpenPostgres(ctx context.Context, address string) (*DB, error) {
	db, err := connectPostgres(address, stdlib.OptionAfterConnect(prepareConnection))
	if err != nil {
		return nil, err
	}
	return db.migrated(ctx)
}

// prepareConnection holds restores off, and keeps a node that hangs in a transaction from
// blocking the others' check-ins for long.
func prepareConnection(ctx context.Context, conn *pgx.Conn) error {
	_, err := conn.Exec(ctx, `SET idle_in_transaction_session_timeout = '8s'; SELECT pg_advisory_lock_shared`+useLock)
	return err
}

// ConnectPostgres is OpenPostgres for a backup or a restore: it leaves the schema as it is.
func ConnectPostgres(address string) (*DB, error) { return connectPostgres(address) }

func connectPostgres(address string, options ...stdlib.OptionOpenDB) (*DB, error) {
	config, err := pgx.ParseConfig(address)
	if err != nil {
		return nil, err
	}
	open := new(sockets)
	config.ConnectTimeout, config.DialFunc = cmp.Or(config.ConnectTimeout, connectTimeout), open.tracking(config.DialFunc)
	pool := stdlib.OpenDB(*config, append(options, stdlib.OptionShouldPing(isSilent))...)
	pool.SetMaxOpenConns(pooledConnections)
	pool.SetMaxIdleConns(pooledConnections)
	db := newDB(postgres, pool, pool)
	db.postgres, db.sockets = config, open
	return db, nil
}

// isSilent pings by itself, since pgx's ping would use up all of the caller's time. A connection that
// fails is closed, so pgx's own ping then fails at once, and the pool takes another.
func isSilent(ctx context.Context, idle stdlib.ShouldPingParams) bool {
	if idle.IdleDuration <= trustedIdle {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, pingTimeout)
	defer cancel()
	return idle.Conn.Ping(ctx) != nil
}
