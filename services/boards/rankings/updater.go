package rankings

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"sync"
	"time"

	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/platform/lock"
	"daka/services/storage/boardstore"
	"daka/services/storage/store"
)

// Updater is the only writer of boards.
type Updater struct {
	DB       *store.DB
	Boards   boardstore.Store
	Locks    *lock.Locker
	Catalog  *campaigns.Catalog
	Rankings *Reader
	Now      func() time.Time

	retiredResults sync.Map // the IDs of the final results whose boards this process has retired
	seenCampaigns  sync.Map // the IDs of the campaigns whose boards this process may have written
}

// Condition says whether a campaign's boards can be refreshed, or why they must be rebuilt.
type Condition string

// The conditions of a campaign's boards.
const (
	current   Condition = "current"   // only change markers need applying
	unbuilt   Condition = "unbuilt"   // the latest generation was never completed
	lost      Condition = "lost"      // the board store doesn't hold the version that SQL recorded
	changed   Condition = "changed"   // the settings changed, a rebuild was requested, or a part needs more leaders
	newDay    Condition = "new_day"   // the cut-off has moved
	importing Condition = "importing" // a rebuild is due, but waits for an import to finish
	retired   Condition = "retired"   // the results are final, so there are no stored boards
)

// inspectionTimeout keeps a hung inspection from using up its job's time limit, which is hours to allow for a rebuild.
const inspectionTimeout = 10 * time.Second

// inspection compares one campaign's boards as they should be now (the plan) with what SQL and the board store hold.
type inspection struct {
	plan
	state     store.BoardState
	head      boardstore.Head // zero if the store has none
	condition Condition
}

func (u *Updater) inspect(ctx context.Context, campaign model.Campaign) (inspection, error) {
	ctx, cancel := context.WithTimeout(ctx, inspectionTimeout)
	defer cancel()
	now := u.Now()
	state, err := u.DB.BoardState(ctx, campaign.ID)
	if err != nil {
		return inspection{}, fmt.Errorf("reading the boards' state in SQL: %w", err)
	}
	head, err := u.Boards.Head(ctx, campaign.ID)
	if err != nil && !errors.Is(err, boardstore.ErrGone) {
		return inspection{}, fmt.Errorf("reading the board store: %w", err)
	}
	s := inspection{plan: newPlan(&campaign, state.Requests, now), state: state, head: head}
	s.SnapshotGeneration = state.Snapshots
	s.condition = s.classify()
	return s, nil
}

func (s inspection) classify() Condition {
	stored := basisOf(s.head)
	// The store is written first, so a crash can leave it one step ahead of SQL, but no more.
	ahead := s.head.Sequence - s.state.Sequence
	switch {
	case s.campaign.Final():
		return retired
	case s.state.Importing && stored.Requests != s.Requests:
		return importing
	case s.state.Sequence == 0:
		return unbuilt
	case s.head.Generation != s.state.Generation || ahead < 0 || ahead > 1:
		return lost
	case stored.rebuildKey != s.rebuildKey:
		return changed
	case stored.SnapshotGeneration != s.state.Snapshots:
		return lost
	case stored.Cutoff != s.Cutoff || stored.Midnight != s.Midnight:
		return newDay
	case stored.Rows != s.Rows || stored.Frozen != s.Frozen || s.head.NeedsRefill:
		return changed
	default:
		return current
	}
}

// hasCheckpoints reports whether the checkpoints in SQL were made under the plan's rules and cut-off.
func (s inspection) hasCheckpoints() bool { return s.state.Checkpoints == s.checkpointsLabel() }

// withLock takes the campaign's boards lock, and calls work with a fresh inspection. The lock only saves double work: a
// writer that outlives its lease is stopped by fenceAt and by the board store's own sequence check.
func (u *Updater) withLock(
	ctx context.Context, campaignID int64, wait time.Duration, work func(context.Context, inspection) error,
) error {
	return u.Locks.Run(ctx, boardsLock(campaignID), wait, func(ctx context.Context) error {
		campaign, err := u.DB.Campaign(ctx, campaignID)
		if errors.Is(err, store.ErrNotFound) || campaign.Deleting {
			return nil // the catalog is a moment behind a deletion
		}
		if err != nil {
			return err
		}
		s, err := u.inspect(ctx, campaign)
		if err != nil {
			return err
		}
		return work(ctx, s)
	})
}

func boardsLock(campaignID int64) string { return "boards:" + strconv.FormatInt(campaignID, 10) }

// eachCampaign calls work for each campaign that isn't final. It continues after a failure, and ignores a busy lock.
func (u *Updater) eachCampaign(work func(*model.Campaign) error) error {
	var failures []error
	for _, campaign := range u.Catalog.All() {
		if campaign.Final() {
			continue
		}
		if err := work(campaign); err != nil && !errors.Is(err, lock.ErrBusy) {
			failures = append(failures, fmt.Errorf("%s: %w", campaign.Slug, err))
		}
	}
	return errors.Join(failures...)
}

// recordHead records in SQL that the board store has reached head, and deletes the change markers that head includes.
func (u *Updater) recordHead(ctx context.Context, head boardstore.Head, taken []store.ChangeMarker) error {
	u.Rankings.observe(head)
	return u.DB.Write(ctx, func(tx *store.Tx) error {
		// If a newer generation has begun, the fence fails and leaves the markers for it.
		if err := fenceAt(ctx, tx, head); err != nil {
			return err
		}
		return tx.DeleteChangeMarkers(ctx, taken)
	})
}

// fenceAt records in SQL that the boards are at head. It returns ErrFenced if another writer has recorded a later version.
func fenceAt(ctx context.Context, tx *store.Tx, head boardstore.Head) error {
	latest, err := tx.RecordSequence(ctx, head.Campaign, head.Generation, head.Sequence)
	if err != nil {
		return err
	}
	if !latest {
		return boardstore.ErrFenced
	}
	return nil
}
