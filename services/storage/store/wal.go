package store

import (
	"context"
	"time"
)

// CheckpointWAL copies SQLite's write-ahead log into the database. Otherwise an occasional commit would do it, and every check-in
// would wait about 0.4 s.
func (db *DB) CheckpointWAL(ctx context.Context) error { return db.checkpoint(ctx, "PASSIVE") }

// TruncateWAL truncates SQLite's write-ahead log, which still holds the rows of deleted children. Writers wait meanwhile, so if a long
// read is in the way, it gives up soon and leaves the work to the next call.
func (db *DB) TruncateWAL(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, 250*time.Millisecond)
	defer cancel()
	err := db.checkpoint(ctx, "TRUNCATE")
	if ctx.Err() != nil {
		return nil // giving up is no failure
	}
	return err
}

func (db *DB) checkpoint(ctx context.Context, mode string) error {
	if db.dialect != sqlite {
		return nil
	}
	query := `PRAGMA wal_checkpoint(` + mode + `)`
	_, err := db.reader.ExecContext(ctx, query)
	return inQuery(query, err)
}
