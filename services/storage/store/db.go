// Package store holds all SQL. Reads are methods of Queries, and writes are methods of Tx.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/semaphore"
	modernc "modernc.org/sqlite"
)

// ErrNotFound says that a query for one row found none.
var ErrNotFound = errors.New("no such row")

// ErrDuplicate says that a row with the same unique key exists.
var ErrDuplicate = errors.New("duplicate row")

const (
	sqliteReaders = 8
	mostSnapshots = 6
	closeTimeout  = 2 * time.Second
)

// DB is an open database.
type DB struct {
	Queries
	Shared Shared

	reader, writer *sql.DB
	// turn queues this process's writers in order. It is nil for PostgreSQL, which has many.
	turn chan struct{}
	kept keptStatements // belongs to whoever has the turn
	// snapshots keeps slow downloads from taking the connections that students need.
	snapshots *semaphore.Weighted

	postgres *pgx.ConnConfig // nil for SQLite, as is sockets
	sockets  *sockets

	// KeepNotes sets these.
	now            func() time.Time
	notesCommitted func(context.Context, []RestoreNote)
}

// Tx is a write transaction.
type Tx struct {
	Queries
	now   func() time.Time // nil if it makes no restore notes
	notes []RestoreNote
}

// OpenSQLite opens or creates a database file and brings its schema up to date.
func OpenSQLite(ctx context.Context, path string) (*DB, error) {
	db, err := ConnectSQLite(path)
	if err != nil {
		return nil, err
	}
	return db.migrated(ctx)
}

// ConnectSQLite is OpenSQLite for a backup or a restore: it leaves the schema as it is.
func ConnectSQLite(path string) (*DB, error) {
	if err := createPrivateSQLite(path); err != nil {
		return nil, err
	}
	file := "file:" + (&url.URL{Path: path}).EscapedPath() + "?_pragma=busy_timeout(10000)"
	// It is as durable as fsync, and SQLite's own choice. Where there is none, fsync stays.
	_, _ = modernc.Fdatasync(true)
	// synchronous=NORMAL could lose a confirmed check-in in a power cut.
	writer, err := sql.Open("sqlite", file+"&_txlock=immediate&_pragma=journal_mode(WAL)"+
		"&_pragma=synchronous(FULL)&_pragma=foreign_keys(ON)&_pragma=secure_delete(ON)"+
		"&_pragma=cache_size(-16000)&_pragma=journal_size_limit(67108864)&_pragma=wal_autocheckpoint(16000)")
	if err != nil {
		return nil, err
	}
	writer.SetMaxOpenConns(1)
	reader, err := sql.Open("sqlite", file+"&_pragma=query_only(ON)&_pragma=synchronous(FULL)")
	if err != nil {
		return nil, err
	}
	reader.SetMaxOpenConns(sqliteReaders)
	reader.SetMaxIdleConns(sqliteReaders)
	db := newDB(sqlite, reader, writer)
	db.turn, db.kept = make(chan struct{}, 1), keptStatements{}
	return db, nil
}

func newDB(d *dialect, reader, writer *sql.DB) *DB {
	queries, snapshots := Queries{conn: reader, dialect: d, statements: new(sync.Map)}, semaphore.NewWeighted(mostSnapshots)
	return &DB{Queries: queries, Shared: newShared(queries), reader: reader, writer: writer, snapshots: snapshots}
}

func (db *DB) migrated(ctx context.Context) (*DB, error) {
	if err := db.migrate(ctx); err != nil {
		return nil, errors.Join(fmt.Errorf("opening %s: %w", db.dialect.name, err), db.Close())
	}
	return db, nil
}

// Name says which database this is.
func (db *DB) Name() string { return db.dialect.name }

// Close closes every connection. It doesn't wait long for a query that PostgreSQL leaves unanswered.
func (db *DB) Close() error {
	if db.sockets != nil {
		defer time.AfterFunc(closeTimeout, db.sockets.cut).Stop()
	}
	return errors.Join(db.reader.Close(), db.writer.Close())
}

// Write runs work in one transaction, which is on disk when Write returns nil.
// Work must use only tx: a second connection could wait for this one for ever.
func (db *DB) Write(ctx context.Context, work func(tx *Tx) error) error {
	tx := &Tx{now: db.now}
	if err := db.write(ctx, tx, withHooks(ctx, work)); err != nil {
		return err
	}
	if len(tx.notes) > 0 {
		db.notesCommitted(ctx, tx.notes)
	}
	return nil
}

func (db *DB) write(ctx context.Context, tx *Tx, work func(tx *Tx) error) error {
	if db.turn != nil {
		select {
		case db.turn <- struct{}{}:
			defer func() { <-db.turn }()
		case <-ctx.Done():
			return ctx.Err()
		}
		db.kept.prepareWanted(ctx, db.writer)
	}
	// Writers lock rows, and must then see what the former holder wrote, whatever the database's default level.
	options := &sql.TxOptions{Isolation: sql.LevelReadCommitted}
	return transact(ctx, db.writer, options, func(begun *sql.Tx) error {
		tx.Queries = Queries{conn: reusingTx{Tx: begun, kept: db.kept}, dialect: db.dialect, statements: new(sync.Map)}
		return work(tx)
	})
}

// Read runs work on a view of the database that doesn't change meanwhile.
func (db *DB) Read(ctx context.Context, work func(q Queries) error) error {
	if err := db.snapshots.Acquire(ctx, 1); err != nil {
		return err
	}
	defer db.snapshots.Release(1)
	options := &sql.TxOptions{ReadOnly: true, Isolation: sql.LevelRepeatableRead}
	return transact(ctx, db.reader, options, func(tx *sql.Tx) error {
		if db.dialect == postgres { // it locks no row, and may be waiting for a slow download
			if _, err := tx.ExecContext(ctx, `SET LOCAL idle_in_transaction_session_timeout = 0`); err != nil {
				return err
			}
		}
		return work(Queries{conn: tx, dialect: db.dialect, statements: new(sync.Map)})
	})
}

func transact(ctx context.Context, pool *sql.DB, options *sql.TxOptions, work func(*sql.Tx) error) (err error) {
	defer func() {
		// When ctx ends, database/sql rolls back, and what fails next says only that the transaction is over.
		if ended := ctx.Err(); err != nil && ended != nil && !errors.Is(err, ended) {
			err = fmt.Errorf("%w: %w", ended, err)
		}
	}()
	tx, err := pool.BeginTx(ctx, options)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // after a commit it has nothing to do
	if err := work(tx); err != nil {
		return err
	}
	return tx.Commit()
}
