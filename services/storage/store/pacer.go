package store

import (
	"context"
	"time"
)

// A writer in another process polls SQLite's lock less often the longer it has waited: every 25 ms at first, every 50 ms
// after 128 ms, and every 100 ms after 228 ms. So a pause of half the time worked always lets it in, on a busy machine too.
const (
	workBetweenPauses = 60 * time.Millisecond
	longestPause      = 110 * time.Millisecond
)

// Pacer runs the many short transactions of one long task, so that check-ins get a turn.
type Pacer struct {
	db     *DB
	worked time.Duration
}

// Pacer returns a pacer for one task.
func (db *DB) Pacer() *Pacer { return &Pacer{db: db} }

// Write is like DB.Write, but on SQLite it first pauses if the task has held the lock for long.
func (p *Pacer) Write(ctx context.Context, work func(tx *Tx) error) error {
	if p.db.writeTurn != nil && p.worked >= workBetweenPauses {
		time.Sleep(min(p.worked/2, longestPause))
		p.worked = 0
	}
	started := time.Now()
	defer func() { p.worked += time.Since(started) }()
	return p.db.Write(ctx, work)
}
