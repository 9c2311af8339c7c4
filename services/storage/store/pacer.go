package store

import (
	"context"
	"time"
)

// A writer in another process polls SQLite's lock at most 25 ms apart during its first
// tenth of a second, so a pause of this length, this often, always lets it in.
const (
	workBetweenPauses = 60 * time.Millisecond
	pauseLength       = 26 * time.Millisecond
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
		time.Sleep(pauseLength)
		p.worked = 0
	}
	started := time.Now()
	defer func() { p.worked += time.Since(started) }()
	return p.db.Write(ctx, work)
}
