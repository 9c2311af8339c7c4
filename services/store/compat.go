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
