package store

import "context"

// Import is a large write that is stored in chunks before any of it takes effect.
type Import struct {
	ID          int64
	CampaignID  int64
	CommittedAt int64
}

// StartImport returns the id of a new, uncommitted import.
func (tx *Tx) StartImport(ctx context.Context, campaignID, at int64) (int64, error) {
	return tx.insertID(ctx, `INSERT INTO imports (campaign_id, started_at) VALUES ($1, $2) RETURNING id`,
		campaignID, at)
}

// AddChunk stores one part of an uncommitted import.
func (tx *Tx) AddChunk(ctx context.Context, importID int64, position int, body []byte) error {
	return tx.exec(ctx, `INSERT INTO import_chunks (import_id, position, body) VALUES ($1, $2, $3)`,
		importID, position, body)
}

// CommitImport marks an import as committed at a time, after which its chunks must be written. It reports false if the import was
// dropped.
func (tx *Tx) CommitImport(ctx context.Context, id, at int64) (bool, error) {
	return tx.affects(ctx, `UPDATE imports SET committed = TRUE, started_at = $2 WHERE id = $1`, id, at)
}

// CommittedImports lists the imports that have chunks left to write, oldest first.
func (q Queries) CommittedImports(ctx context.Context) ([]Import, error) {
	return all(ctx, q, func(i *Import) []any { return []any{&i.ID, &i.CampaignID, &i.CommittedAt} },
		`SELECT id, campaign_id, started_at FROM imports WHERE committed ORDER BY id`)
}

// TakeChunk removes and returns an import's next chunk, or ErrNotFound when none is left.
func (tx *Tx) TakeChunk(ctx context.Context, importID int64) ([]byte, error) {
	// Several processes may finish one import; the lock hands them its chunks in turn.
	_, err := one(ctx, tx.Queries, singleColumn[int64], `SELECT id FROM imports WHERE id = $1`+tx.dialect.lockRows, importID)
	if err != nil {
		return nil, err
	}
	return one(ctx, tx.Queries, singleColumn[[]byte], `
		DELETE FROM import_chunks
		WHERE import_id = $1 AND position = (SELECT min(position) FROM import_chunks WHERE import_id = $1)
		RETURNING body`, importID)
}

// EndImport removes a committed import whose chunks are all written.
func (tx *Tx) EndImport(ctx context.Context, id int64) error {
	return tx.exec(ctx, `DELETE FROM imports WHERE id = $1`, id)
}

// DropImport removes an import and its chunks, unless it was committed.
func (tx *Tx) DropImport(ctx context.Context, id int64) error {
	return tx.exec(ctx, `DELETE FROM imports WHERE id = $1 AND NOT committed`, id)
}
