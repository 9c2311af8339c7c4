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

// ExpirePages makes every node render the campaign's public pages anew.
//
// Deprecated: Use Edited with a ContentEdit.
func (tx *Tx) ExpirePages(ctx context.Context, campaignID int64) error {
	return tx.Edited(ctx, campaignID, ContentEdit())
}

// TouchRoster marks any import that was planned before now as out of date.
//
// Deprecated: Use Edited with a RosterEdit.
func (tx *Tx) TouchRoster(ctx context.Context, campaignID int64) error {
	return tx.Edited(ctx, campaignID, RosterEdit())
}

// MarkChanged asks the refresh job to look at all that these students have.
//
// Deprecated: Use Edited with a StandingsEdit.
func (tx *Tx) MarkChanged(ctx context.Context, campaignID, at int64, studentIDs ...int64) error {
	return tx.Edited(ctx, campaignID, StandingsEdit(at, studentIDs...))
}

// RequestRebuild asks whichever node is free to rebuild a campaign's boards.
//
// Deprecated: Use Edited with a HistoryEdit.
func (tx *Tx) RequestRebuild(ctx context.Context, campaignID int64) error {
	return tx.Edited(ctx, campaignID, HistoryEdit())
}
