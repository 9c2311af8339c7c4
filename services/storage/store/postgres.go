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

// prepareConnection takes the shared lock that keeps restores out. It also limits idle transactions, so that a node which hangs can't
// block other nodes' check-ins for long.
func prepareConnection(ctx context.Context, conn *pgx.Conn) error {
	_, err := conn.Exec(ctx, `SET idle_in_transaction_session_timeout = '8s'; SELECT pg_advisory_lock_shared`+useLock)
	return err
}

// ConnectPostgres is like OpenPostgres, but runs no migrations. It is for a backup or a restore.
func ConnectPostgres(address string) (*DB, error) { return connectPostgres(address) }

func connectPostgres(address string, options ...stdlib.OptionOpenDB) (*DB, error) {
	config, err := pgx.ParseConfig(address)
	if err != nil {
		return nil, err
	}
	open := new(sockets)
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, connectTimeout)
	config.DialFunc = open.tracking(config.DialFunc)
	pool := stdlib.OpenDB(*config, append(options, stdlib.OptionShouldPing(failsPing))...)
	pool.SetMaxOpenConns(pooledConnections)
	pool.SetMaxIdleConns(pooledConnections)
	db := newDB(postgres, pool, pool)
	db.postgres = config
	db.sockets = open
	return db, nil
}

// failsPing pings an idle connection with a short timeout, since pgx's own ping would use up all of the caller's time. A failed ping
// closes the connection, so pgx's ping then fails at once, and the pool takes another connection.
func failsPing(ctx context.Context, idle stdlib.ShouldPingParams) bool {
	if idle.IdleDuration <= trustedIdle {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, pingTimeout)
	defer cancel()
	return idle.Conn.Ping(ctx) != nil
}
