// Package store holds all SQL, for both SQLite and PostgreSQL. Reads are methods of Queries, and writes are methods of Tx.
// Start with DB.Write, and with the helpers in query.go. Parameters such as at and now are Unix milliseconds if they are int64.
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
	sqliteReaders       = 8
	maxReadTransactions = 6
	closeTimeout        = 2 * time.Second
)

// DB is an open database.
type DB struct {
	Queries
	Shared Shared

	reader, writer *sql.DB
	// writeTurn queues this process's writers, since SQLite allows one at a time. It is nil for PostgreSQL.
	writeTurn       chan struct{}
	writeStatements statementCache // used only by the holder of writeTurn
	// readSlots limits concurrent calls of Read, so that slow downloads can't take the connections that students need.
	readSlots *semaphore.Weighted

	postgres *pgx.ConnConfig // nil for SQLite
	sockets  *sockets        // nil for SQLite

	// EnableRestoreNotes sets these.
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

// ConnectSQLite is like OpenSQLite, but runs no migrations. It is for a backup or a restore.
func ConnectSQLite(path string) (*DB, error) {
	if err := createPrivateSQLite(path); err != nil {
		return nil, err
	}
	file := "file:" + (&url.URL{Path: path}).EscapedPath() + "?_pragma=busy_timeout(10000)"
	// fdatasync is as durable as fsync, and SQLite's own default. On a system without it, this fails and fsync is used.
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
	db.writeTurn = make(chan struct{}, 1)
	db.writeStatements = statementCache{}
	return db, nil
}

func newDB(d *dialect, reader, writer *sql.DB) *DB {
	queries := Queries{conn: reader, dialect: d, statements: new(sync.Map)}
	readSlots := semaphore.NewWeighted(maxReadTransactions)
	return &DB{Queries: queries, Shared: newShared(queries), reader: reader, writer: writer, readSlots: readSlots}
}

func (db *DB) migrated(ctx context.Context) (*DB, error) {
	if err := db.migrate(ctx); err != nil {
		return nil, errors.Join(fmt.Errorf("opening %s: %w", db.dialect.name, err), db.Close())
	}
	return db, nil
}

// Name returns "SQLite" or "PostgreSQL".
func (db *DB) Name() string { return db.dialect.name }

// Close closes every connection. It doesn't wait long for a query that PostgreSQL leaves unanswered.
func (db *DB) Close() error {
	if db.sockets != nil {
		defer time.AfterFunc(closeTimeout, db.sockets.closeAll).Stop()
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
	if db.writeTurn != nil {
		select {
		case db.writeTurn <- struct{}{}:
			defer func() { <-db.writeTurn }()
		case <-ctx.Done():
			return ctx.Err()
		}
		db.writeStatements.prepareWanted(ctx, db.writer)
	}
	// A writer that waited for a row lock must see what the previous holder wrote, whatever the database's default level.
	options := &sql.TxOptions{Isolation: sql.LevelReadCommitted}
	return transact(ctx, db.writer, options, func(begun *sql.Tx) error {
		tx.Queries = Queries{conn: cachingTx{Tx: begun, cache: db.writeStatements}, dialect: db.dialect, statements: new(sync.Map)}
		return work(tx)
	})
}

// Read runs work in a read-only transaction, whose view of the database doesn't change meanwhile.
func (db *DB) Read(ctx context.Context, work func(q Queries) error) error {
	if err := db.readSlots.Acquire(ctx, 1); err != nil {
		return err
	}
	defer db.readSlots.Release(1)
	options := &sql.TxOptions{ReadOnly: true, Isolation: sql.LevelRepeatableRead}
	return transact(ctx, db.reader, options, func(tx *sql.Tx) error {
		if db.dialect == postgres {
			// This transaction locks no row, and may be idle while it waits for a slow download.
			if _, err := tx.ExecContext(ctx, `SET LOCAL idle_in_transaction_session_timeout = 0`); err != nil {
				return err
			}
		}
		return work(Queries{conn: tx, dialect: db.dialect, statements: new(sync.Map)})
	})
}

func transact(ctx context.Context, pool *sql.DB, options *sql.TxOptions, work func(*sql.Tx) error) (err error) {
	defer func() {
		// When ctx ends, database/sql rolls back, and the next error says only that the transaction is over. Add the cause.
		if ended := ctx.Err(); err != nil && ended != nil && !errors.Is(err, ended) {
			err = fmt.Errorf("%w: %w", ended, err)
		}
	}()
	tx, err := pool.BeginTx(ctx, options)
	if err != nil {
		return fmt.Errorf("beginning a transaction: %w", err)
	}
	defer tx.Rollback() //nolint:errcheck // after a commit it has nothing to do
	if err := work(tx); err != nil {
		return err
	}
	if err := tx.Commit(); err != nil {
		return fmt.Errorf("committing: %w", err)
	}
	return nil
}

// IsSQLite reports whether the database is a file in the data folder.
func (db *DB) IsSQLite() bool { return db.dialect == sqlite }

// Location identifies the database, so that several can be used with one data folder. It holds no password.
func (db *DB) Location() string {
	if db.postgres == nil {
		return db.Name()
	}
	return fmt.Sprintf("%s:%d/%s/%s", db.postgres.Host, db.postgres.Port, db.postgres.Database, db.postgres.RuntimeParams["search_path"])
}

// Size returns the bytes that the database takes on its disk.
func (q Queries) Size(ctx context.Context) (int64, error) {
	if q.dialect == postgres {
		return one(ctx, q, singleColumn[int64], `SELECT pg_database_size(current_database())`)
	}
	return one(ctx, q, singleColumn[int64], `SELECT page_count * page_size FROM pragma_page_count(), pragma_page_size()`)
}
