package store

import (
	"context"
	"errors"

	"daka/services/scoring"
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

// LatestTask returns the last task for everyone of the days first to last, or ErrNotFound.
//
// Deprecated: use [Queries.Tasks].
func (q Queries) LatestTask(ctx context.Context, campaignID int64, first, last scoring.Day) (Task, error) {
	return one(ctx, q, taskFields, selectTasks+` AND grade = 0 ORDER BY day DESC LIMIT 1`, campaignID, first, last)
}

// LatestTask is that of [Queries], with the zero Task for none.
//
// Deprecated: use [Queries.Tasks].
func (s Shared) LatestTask(ctx context.Context, campaignID int64, first, last scoring.Day) (Task, error) {
	task, err := s.queries.LatestTask(ctx, campaignID, first, last)
	if errors.Is(err, ErrNotFound) {
		return Task{}, nil
	}
	return task, err
}

// TaskDays returns the days from first to last that have a task, the latest first.
//
// Deprecated: use [Queries.TaskOutlines].
func (q Queries) TaskDays(ctx context.Context, campaignID int64, first, last scoring.Day) ([]scoring.Day, error) {
	return all(ctx, q, itself[scoring.Day],
		`SELECT DISTINCT day FROM tasks WHERE campaign_id = $1 AND day BETWEEN $2 AND $3 ORDER BY day DESC`, campaignID, first, last)
}

// RemoveTask reports whether the day had a task for everyone.
//
// Deprecated: use [Tx.RemoveTasks].
func (tx *Tx) RemoveTask(ctx context.Context, campaignID int64, day scoring.Day) (bool, error) {
	return tx.RemoveTasks(ctx, campaignID, day, 0, 0)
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
