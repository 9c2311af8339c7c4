package store

import (
	"context"
	"time"
)

// CheckpointWAL copies SQLite's log into the database. Otherwise a commit would, while every check-in waits.
func (db *DB) CheckpointWAL(ctx context.Context) error { return db.checkpoint(ctx, "PASSIVE") }

// EmptyLog cuts SQLite's log to nothing, as it still holds the rows of deleted children. Writers
// wait meanwhile, so it soon gives way to a long read, and leaves the work to the next call.
func (db *DB) EmptyLog(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, 250*time.Millisecond)
	defer cancel()
	if err := db.checkpoint(ctx, "TRUNCATE"); ctx.Err() == nil {
		return err
	}
	return nil
}

func (db *DB) checkpoint(ctx context.Context, mode string) error {
	if db.dialect != sqlite {
		return nil
	}
	_, err := db.reader.ExecContext(ctx, `PRAGMA wal_checkpoint(`+mode+`)`)
	return err
}
