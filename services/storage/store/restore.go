package store

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/database"

	"daka/services/domain/model"
)

// ErrInUse says that a restore found another process on the database.
var ErrInUse = errors.New("a server is using this installation: stop every server first")

// errNotEmpty says that a restore would overwrite something.
var errNotEmpty = errors.New("this installation isn't empty: restore into a new folder or database")

// idGap returns how many IDs a table skips after a restore. IDs that were handed out after the backup, or after an earlier restore of
// it, are still in cookies and on paper, and must not come to mean somebody else.
func idGap() int64 { return 1_000_000 + rand.Int64N(200_000_000) }

// useLock names a PostgreSQL advisory lock that every connection shares, and a restore holds alone.
const useLock = `(hashtext('daka'), hashtext(coalesce(current_schema(), '')))`

// Loader fills the tables of one schema during a restore.
type Loader struct {
	Tables   []Table
	Replaced model.Installation // the unused installation that was here, if any
	tx       *Tx
}

// Restore replaces an empty database by one of the given schema, lets load fill it, migrates
// it the rest of the way, and lets amend change it. All of that is one transaction.
func (db *DB) Restore(ctx context.Context, schema int64, load func(*Loader) error, amend func(*Tx) error) error {
	if err := db.dialect.checkSchema("backup", schema); err != nil {
		return err
	}
	return db.Write(ctx, func(tx *Tx) (err error) {
		loader := &Loader{tx: tx}
		if err := tx.lockOutServers(ctx); err != nil {
			return err
		}
		if loader.Replaced, err = tx.dropUnused(ctx); err != nil {
			return err
		}
		if err := tx.migrateBetween(ctx, 0, schema); err != nil {
			return err
		}
		if loader.Tables, err = tx.Tables(ctx); err != nil {
			return err
		}
		// Some migrations add rows, which the backup has too.
		for _, table := range slices.Backward(loader.Tables) {
			if err := tx.exec(ctx, `DELETE FROM `+table.Name); err != nil {
				return err
			}
		}
		if err := load(loader); err != nil {
			return err
		}
		if err := tx.migrateBetween(ctx, schema, math.MaxInt64); err != nil {
			return err
		}
		if err := amend(tx); err != nil {
			return err
		}
		// Redis may hold boards from after the backup, whose counters happen to fit the restored ones.
		return tx.exec(ctx, `UPDATE board_states SET sequence = 0, requests = requests + $1`, 1+int64(rand.Int32()))
	})
}

// lockOutServers takes useLock exclusively, or returns ErrInUse. It waits a moment for connections that are closing. On SQLite, a file lock
// keeps servers out instead.
func (tx *Tx) lockOutServers(ctx context.Context) error {
	if tx.dialect != postgres {
		return nil
	}
	const lockNotAvailable = "55P03"
	_, err := tx.conn.ExecContext(ctx,
		`SET LOCAL lock_timeout = '2s'; SELECT pg_advisory_xact_lock`+useLock+`; SET LOCAL lock_timeout = DEFAULT`)
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && refusal.Code == lockNotAvailable {
		return ErrInUse
	}
	return err
}

// dropUnused drops the tables of an installation that has no campaign and no staff. Otherwise it returns errNotEmpty.
func (tx *Tx) dropUnused(ctx context.Context) (replaced model.Installation, err error) {
	schema, err := tx.Schema(ctx)
	if err != nil {
		return replaced, err
	}
	names, err := tx.tableNames(ctx)
	if err != nil {
		return replaced, err
	}
	if schema > 0 || len(names) > 0 {
		if schema == 0 || !slices.Contains(names, "installation") {
			return replaced, errNotEmpty // these are another program's tables
		}
		used, err := one(ctx, tx.Queries, singleColumn[bool], `SELECT EXISTS (SELECT 1 FROM campaigns) OR EXISTS (SELECT 1 FROM staff)`)
		if err != nil {
			return replaced, err
		}
		if used {
			return replaced, errNotEmpty
		}
		if replaced, err = tx.Installation(ctx); err != nil && !errors.Is(err, ErrNotFound) {
			return replaced, err
		}
	}
	for _, name := range slices.Backward(append(names, goose.DefaultTablename)) {
		if _, err := tx.conn.ExecContext(ctx, `DROP TABLE IF EXISTS `+name); err != nil {
			return replaced, err
		}
	}
	return replaced, nil
}

// migrateBetween runs the migrations after from, up to and including to. It does what goose does, but inside this transaction.
func (tx *Tx) migrateBetween(ctx context.Context, from, to int64) error {
	steps, err := tx.dialect.steps()
	if err != nil {
		return err
	}
	versions, err := database.NewStore(tx.dialect.goose, goose.DefaultTablename)
	if err != nil {
		return err
	}
	conn := tx.conn.(cachingTx).Tx
	if from == 0 {
		if err := versions.CreateVersionTable(ctx, conn); err != nil {
			return err
		}
		if err := versions.Insert(ctx, conn, database.InsertRequest{Version: 0}); err != nil {
			return err
		}
	}
	for _, step := range steps {
		if step.version <= from || step.version > to {
			continue
		}
		if err := step.run(ctx, conn); err != nil {
			return fmt.Errorf("migration %d: %w", step.version, err)
		}
		if err := versions.Insert(ctx, conn, database.InsertRequest{Version: step.version}); err != nil {
			return err
		}
	}
	return nil
}

// Add inserts rows into one of the loader's tables.
func (l *Loader) Add(ctx context.Context, table Table, rows [][]any) error {
	return insertAll(ctx, l.tx, `INSERT INTO `+table.Name, rows, func(row []any) []any { return row })
}

// Finish makes a filled table's new ids start well above lastID.
func (l *Loader) Finish(ctx context.Context, table Table, lastID int64) error {
	if !table.generatesIDs {
		return nil
	}
	statements := l.tx.dialect.describe.setLastID
	for _, statement := range statements[:len(statements)-1] {
		if err := l.tx.exec(ctx, statement, table.Name); err != nil {
			return err
		}
	}
	return l.tx.exec(ctx, statements[len(statements)-1], table.Name, lastID+idGap())
}
