package store

import "context"

// Sealing names the seals of one rebuild, which later refreshes and midnights keep current.
type Sealing struct {
	Campaign, Generation int64
}

// Seal holds one closed period's scores of a range of students.
type Seal struct {
	Period   string
	Shard    int64
	Sequence int64 // of the refresh that last corrected it
	Scores   []byte
}

func sealFields(s *Seal) []any {
	return []any{&s.Period, whole(&s.Shard), whole(&s.Sequence), &s.Scores}
}

const selectSeals = `SELECT period, shard, sequence, scores FROM seals WHERE campaign_id = $1 AND generation = $2 AND period = $3`

// EachSeal visits the seals of one period. It returns ErrNotFound if a later rebuild has begun to delete them.
func (q Queries) EachSeal(ctx context.Context, of Sealing, period string, visit func(Seal) error) error {
	if err := each(ctx, q, sealFields, visit, selectSeals, of.Campaign, of.Generation, period); err != nil {
		return err
	}
	_, err := one(ctx, q, itself[int], `SELECT 1 FROM sealings WHERE campaign_id = $1 AND generation = $2`, of.Campaign, of.Generation)
	return err
}

// Seals returns those of some shards of a period that exist.
func (q Queries) Seals(ctx context.Context, of Sealing, period string, shards []int64) ([]Seal, error) {
	return all(ctx, q, sealFields, selectSeals+` AND shard`+q.dialect.in("$4"), of.Campaign, of.Generation, period, q.dialect.list(shards))
}

// SaveSeals stores or replaces seals.
func (tx *Tx) SaveSeals(ctx context.Context, of Sealing, seals []Seal) error {
	const orElse = `
		ON CONFLICT (campaign_id, generation, period, shard) DO UPDATE SET sequence = excluded.sequence, scores = excluded.scores`
	return insertAllOr(ctx, tx, `INSERT INTO seals (campaign_id, generation, period, shard, sequence, scores)`, orElse, seals,
		func(s Seal) []any { return []any{of.Campaign, of.Generation, s.Period, s.Shard, s.Sequence, s.Scores} })
}

// FinishSealing says that a rebuild has stored all its seals.
func (tx *Tx) FinishSealing(ctx context.Context, of Sealing) error {
	return tx.exec(ctx, `INSERT INTO sealings (campaign_id, generation) VALUES ($1, $2)`, of.Campaign, of.Generation)
}

// LabelReserves says that the reserves among some seals are all there, and what they were worked out under.
func (tx *Tx) LabelReserves(ctx context.Context, of Sealing, label string) error {
	return tx.exec(ctx, `UPDATE sealings SET reserves = $3 WHERE campaign_id = $1 AND generation = $2`, of.Campaign, of.Generation, label)
}

// DropSealsBefore deletes some of the seals of earlier rebuilds, and reports whether there were any.
func (tx *Tx) DropSealsBefore(ctx context.Context, kept Sealing, limit int) (bool, error) {
	if err := tx.exec(ctx, `DELETE FROM sealings WHERE campaign_id = $1 AND generation < $2`, kept.Campaign, kept.Generation); err != nil {
		return false, err
	}
	return tx.affects(ctx, `
		DELETE FROM seals WHERE (campaign_id, generation, period, shard) IN (
		    SELECT campaign_id, generation, period, shard FROM seals WHERE campaign_id = $1 AND generation < $2 LIMIT $3)`,
		kept.Campaign, kept.Generation, limit)
}
