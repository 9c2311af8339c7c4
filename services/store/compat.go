package store

import (
	"context"
	"errors"
)

// JoinServers is Join for a server that doesn't keep its place through a restart of the database.
//
// Deprecated: Use Join.
func (db *DB) JoinServers(ctx context.Context, sharesBoards bool) (joined bool, leave func(), err error) {
	membership, err := db.Join(ctx, sharesBoards)
	if errors.Is(err, ErrOtherServer) {
		return false, membership.Leave, nil
	}
	return err == nil, membership.Leave, err
}

// Winners lists a tier's first winners.
//
// Deprecated: Use TierPlacings, since this order favours those who were added first.
func (q Queries) Winners(ctx context.Context, resultsID, tierID int64, limit int) ([]Placed, error) {
	return all(ctx, q, placedFields,
		selectPlaced+` AND p.tier_id > 0 AND p.tier_id = $2 ORDER BY p.rank, p.member_id LIMIT $3`, resultsID, tierID, limit)
}
