package store

import (
	"context"
	"math"

	"daka/services/domain/model"
	"daka/services/platform/civil"
)

// ChangeMarker marks a student whose place on the boards may be out of date.
type ChangeMarker struct {
	ID        int64
	StudentID int64
	From      civil.Day // the first day whose entries changed; 0 for all, as after a move or a deletion
}

// NoEntries is the From of a change marker for a student whose entries and class are unchanged.
const NoEntries civil.Day = math.MaxInt32

// AddChangeMarkers adds change markers, which the refresh job takes in.
func (tx *Tx) AddChangeMarkers(ctx context.Context, campaignID, at int64, changes ...ChangeMarker) error {
	return insertAll(ctx, tx, `INSERT INTO changes (campaign_id, student_id, at, from_day)`, changes,
		func(c ChangeMarker) []any { return []any{campaignID, c.StudentID, at, int64(c.From)} })
}

// ChangeMarkers returns a campaign's oldest change markers.
func (q Queries) ChangeMarkers(ctx context.Context, campaignID int64, limit int) ([]ChangeMarker, error) {
	return all(ctx, q, func(c *ChangeMarker) []any { return []any{&c.ID, &c.StudentID, intColumn(&c.From)} },
		`SELECT id, student_id, from_day FROM changes WHERE campaign_id = $1 ORDER BY id LIMIT $2`, campaignID, limit)
}

// Backlog sums up a campaign's waiting change markers. It is empty after final results, when markers wait only for Sweep.
func (q Queries) Backlog(ctx context.Context, campaignID int64) (model.Backlog, error) {
	return one(ctx, q, func(b *model.Backlog) []any { return []any{&b.Count, &b.Oldest} },
		`SELECT count(*), coalesce(min(at), 0) FROM changes
		WHERE campaign_id = $1 AND (SELECT results_id FROM campaigns WHERE id = $1) = 0`, campaignID)
}

// DeleteChangeMarkers removes exactly these markers, so that a marker added meanwhile stays.
func (tx *Tx) DeleteChangeMarkers(ctx context.Context, changes []ChangeMarker) error {
	ids := make([]int64, len(changes))
	for i, change := range changes {
		ids[i] = change.ID
	}
	return tx.exec(ctx, `DELETE FROM changes WHERE id`+tx.dialect.in("$1"), tx.dialect.list(ids))
}
