package store

import "context"

// BoardState is what SQL knows of a campaign's boards. The updater compares it with what the board store has published.
type BoardState struct {
	Requests    int64  // rises with each request for a rebuild
	Generation  int64  // the fencing token of the latest generation that was begun
	Sequence    int64  // how far that generation has come; 0 until it is published
	Importing   bool   // a committed import is still being written
	Snapshots   int64  // the latest generation whose period snapshots are complete
	Checkpoints string // the label of that generation's checkpoints
}

// BoardState returns the state of one campaign's boards.
func (q Queries) BoardState(ctx context.Context, campaignID int64) (BoardState, error) {
	return one(ctx, q, func(s *BoardState) []any {
		return []any{&s.Requests, &s.Generation, &s.Sequence, &s.Importing, &s.Snapshots, &s.Checkpoints}
	}, `
		SELECT requests, generation, sequence,
		       EXISTS (SELECT 1 FROM imports WHERE campaign_id = $1 AND committed),
		       (SELECT coalesce(max(generation), 0) FROM sealings WHERE campaign_id = $1),
		       coalesce((SELECT reserves FROM sealings WHERE campaign_id = $1 ORDER BY generation DESC LIMIT 1), '')
		FROM board_states WHERE campaign_id = $1`, campaignID)
}

// NextGeneration returns a new fencing token, which is higher than every earlier one and than seen.
func (tx *Tx) NextGeneration(ctx context.Context, campaignID, seen int64) (int64, error) {
	return one(ctx, tx.Queries, singleColumn[int64], `
		UPDATE board_states
		SET generation = 1 + CASE WHEN generation > $1 THEN generation ELSE $1 END, sequence = 0
		WHERE campaign_id = $2
		RETURNING generation`, seen, campaignID)
}

// RecordSequence stores how far a generation has come. It reports false if a newer generation has begun.
func (tx *Tx) RecordSequence(ctx context.Context, campaignID, generation, sequence int64) (bool, error) {
	return tx.affects(ctx, `
		UPDATE board_states SET sequence = $1
		WHERE campaign_id = $2 AND generation = $3 AND sequence <= $1`, sequence, campaignID, generation)
}
