package store

import "context"

// SnapshotSet identifies the period snapshots of one rebuild. Later refreshes and midnights keep them current.
type SnapshotSet struct {
	Campaign, Generation int64
}

// PeriodSnapshot holds the scores of one closed period, for one shard (a range of student IDs).
type PeriodSnapshot struct {
	Period   string
	Shard    int64
	Sequence int64 // of the refresh that last corrected it
	Scores   []byte
}

func snapshotFields(s *PeriodSnapshot) []any {
	return []any{&s.Period, intColumn(&s.Shard), intColumn(&s.Sequence), &s.Scores}
}

const selectSnapshots = `SELECT period, shard, sequence, scores FROM seals WHERE campaign_id = $1 AND generation = $2 AND period = $3`

// EachSnapshot visits the snapshots of one period. It returns ErrNotFound if a later rebuild has begun to delete them.
func (q Queries) EachSnapshot(ctx context.Context, of SnapshotSet, period string, visit func(PeriodSnapshot) error) error {
	if err := each(ctx, q, snapshotFields, visit, selectSnapshots, of.Campaign, of.Generation, period); err != nil {
		return err
	}
	_, err := one(ctx, q, singleColumn[int], `SELECT 1 FROM sealings WHERE campaign_id = $1 AND generation = $2`, of.Campaign, of.Generation)
	return err
}

// Snapshots returns a period's snapshots for some shards. It skips shards that have none.
func (q Queries) Snapshots(ctx context.Context, of SnapshotSet, period string, shards []int64) ([]PeriodSnapshot, error) {
	return all(ctx, q, snapshotFields, selectSnapshots+` AND shard`+q.dialect.in("$4"),
		of.Campaign, of.Generation, period, q.dialect.list(shards))
}

// SaveSnapshots stores or replaces period snapshots.
func (tx *Tx) SaveSnapshots(ctx context.Context, of SnapshotSet, snapshots []PeriodSnapshot) error {
	const orElse = `
		ON CONFLICT (campaign_id, generation, period, shard) DO UPDATE SET sequence = excluded.sequence, scores = excluded.scores`
	return insertAllOr(ctx, tx, `INSERT INTO seals (campaign_id, generation, period, shard, sequence, scores)`, orElse, snapshots,
		func(s PeriodSnapshot) []any {
			return []any{of.Campaign, of.Generation, s.Period, s.Shard, s.Sequence, s.Scores}
		})
}

// FinishSnapshotSet records that a rebuild has stored all its period snapshots.
func (tx *Tx) FinishSnapshotSet(ctx context.Context, of SnapshotSet) error {
	return tx.exec(ctx, `INSERT INTO sealings (campaign_id, generation) VALUES ($1, $2)`, of.Campaign, of.Generation)
}

// LabelCheckpoints records that a snapshot set's checkpoints are complete. The label says which day and rules they were computed for.
func (tx *Tx) LabelCheckpoints(ctx context.Context, of SnapshotSet, label string) error {
	return tx.exec(ctx, `UPDATE sealings SET reserves = $3 WHERE campaign_id = $1 AND generation = $2`, of.Campaign, of.Generation, label)
}

// DropSnapshotsBefore deletes up to limit period snapshots of earlier rebuilds, and reports whether there were any.
func (tx *Tx) DropSnapshotsBefore(ctx context.Context, kept SnapshotSet, limit int) (bool, error) {
	if err := tx.exec(ctx, `DELETE FROM sealings WHERE campaign_id = $1 AND generation < $2`, kept.Campaign, kept.Generation); err != nil {
		return false, err
	}
	return tx.affects(ctx, `
		DELETE FROM seals WHERE (campaign_id, generation, period, shard) IN (
		    SELECT campaign_id, generation, period, shard FROM seals WHERE campaign_id = $1 AND generation < $2 LIMIT $3)`,
		kept.Campaign, kept.Generation, limit)
}
