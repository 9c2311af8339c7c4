package store

import (
	"context"
	"time"
)

// BoardState is what SQL knows of a campaign's boards.
type BoardState struct {
	Requests   int64
	Generation int64
	Sequence   int64
	Importing  bool // a committed import is still being written
}

// BoardState returns the state of one campaign's boards.
func (q Queries) BoardState(ctx context.Context, campaignID int64) (BoardState, error) {
	return one(ctx, q, func(s *BoardState) []any { return []any{&s.Requests, &s.Generation, &s.Sequence, &s.Importing} }, `
		SELECT requests, generation, sequence,
		       EXISTS (SELECT 1 FROM imports WHERE campaign_id = $1 AND committed)
		FROM board_states WHERE campaign_id = $1`, campaignID)
}

// RequestRebuild asks whichever node is free to rebuild a campaign's boards.
func (tx *Tx) RequestRebuild(ctx context.Context, campaignID int64) error {
	return tx.exec(ctx, `UPDATE board_states SET requests = requests + 1 WHERE campaign_id = $1`, campaignID)
}

// NextGeneration returns a fencing token that is higher than any before it, and than seen.
func (tx *Tx) NextGeneration(ctx context.Context, campaignID, seen int64) (int64, error) {
	return one(ctx, tx.Queries, itself[int64], `
		UPDATE board_states
		SET generation = 1 + CASE WHEN generation > $1 THEN generation ELSE $1 END, sequence = 0
		WHERE campaign_id = $2
		RETURNING generation`, seen, campaignID)
}

// RecordSequence notes how far a generation has come. It reports false if a newer one has begun.
func (tx *Tx) RecordSequence(ctx context.Context, campaignID, generation, sequence int64) (bool, error) {
	return tx.affects(ctx, `
		UPDATE board_states SET sequence = $1
		WHERE campaign_id = $2 AND generation = $3 AND sequence <= $1`, sequence, campaignID, generation)
}

// Change marks a student whose place on the boards may be out of date.
type Change struct {
	ID        int64
	StudentID int64
}

// MarkChanged asks the refresh job to look at these students.
func (tx *Tx) MarkChanged(ctx context.Context, campaignID, at int64, studentIDs ...int64) error {
	return insertAll(ctx, tx, `INSERT INTO changes (campaign_id, student_id, at)`, studentIDs,
		func(id int64) []any { return []any{campaignID, id, at} })
}

// Changes returns a campaign's oldest markers.
func (q Queries) Changes(ctx context.Context, campaignID int64, limit int) ([]Change, error) {
	return all(ctx, q, func(c *Change) []any { return []any{&c.ID, &c.StudentID} },
		`SELECT id, student_id FROM changes WHERE campaign_id = $1 ORDER BY id LIMIT $2`, campaignID, limit)
}

// Backlog describes the markers that are waiting.
type Backlog struct {
	Count  int64
	Oldest int64 // 0 if there are none
}

// Lag returns the age of the oldest marker.
func (b Backlog) Lag(now time.Time) time.Duration {
	if b.Count == 0 {
		return 0
	}
	return max(0, now.Sub(time.UnixMilli(b.Oldest)))
}

// Backlog returns a campaign's backlog.
func (q Queries) Backlog(ctx context.Context, campaignID int64) (Backlog, error) {
	return one(ctx, q, func(b *Backlog) []any { return []any{&b.Count, &b.Oldest} },
		`SELECT count(*), coalesce(min(at), 0) FROM changes WHERE campaign_id = $1`, campaignID)
}

// ClearChanges removes exactly these markers, so that a change made meanwhile keeps its own.
func (tx *Tx) ClearChanges(ctx context.Context, changes []Change) error {
	ids := make([]int64, len(changes))
	for i, change := range changes {
		ids[i] = change.ID
	}
	return tx.exec(ctx, `DELETE FROM changes WHERE id`+tx.dialect.in("$1"), tx.dialect.list(ids))
}
