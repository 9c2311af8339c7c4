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
	DB      *store.DB
	Boards  boardstore.Store
	Locks   *lock.Locker
	Catalog *campaigns.Catalog
	Reader  *Reader
	Now     func() time.Time

	retiredResults sync.Map // the ids of the final results whose boards this process has seen to
}

// Condition says whether a campaign's boards can be refreshed, or why they must be rebuilt.
type Condition string

// The conditions of a campaign's boards.
const (
	current   Condition = "current"
	unbuilt   Condition = "unbuilt"
	lost      Condition = "lost"
	changed   Condition = "changed"
	newDay    Condition = "new_day"
	importing Condition = "importing"
	retired   Condition = "retired"
)

// inspectionTimeout frees the jobs that look twice a second, although the rebuild that may follow has hours.
const inspectionTimeout = 10 * time.Second

// inspection is what SQL and the board store say of one campaign at one moment.
type inspection struct {
	plan
	state     store.BoardState
	head      boardstore.Head // zero if the store has none
	condition Condition
}

func (k *Updater) inspect(ctx context.Context, campaign model.Campaign) (inspection, error) {
	ctx, cancel := context.WithTimeout(ctx, inspectionTimeout)
	defer cancel()
	now := k.Now()
	state, err := k.DB.BoardState(ctx, campaign.ID)
	if err != nil {
		return inspection{}, err
	}
	head, err := k.Boards.Head(ctx, campaign.ID)
	if err != nil && !errors.Is(err, boardstore.ErrGone) {
		return inspection{}, err
	}
	s := inspection{plan: newPlan(&campaign, state.Requests, now), state: state, head: head}
	s.Sealed, s.condition = state.Snapshots, s.judge()
	return s, nil
}

func (s inspection) judge() Condition {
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
	case stored.Sealed != s.state.Snapshots:
		return lost
	case stored.Cutoff != s.Cutoff || stored.Midnight != s.Midnight:
		return newDay
	case stored.Rows != s.Rows || stored.Frozen != s.Frozen || s.head.Short:
		return changed
	default:
		return current
	}
}

// hasCheckpoints reports whether SQL holds reserves that fit the boards as they should now be.
func (s inspection) hasCheckpoints() bool { return s.state.Checkpoints == s.checkpointsLabel() }

// exclusively calls work with an inspection that no other writer can outdate.
func (k *Updater) exclusively(
	ctx context.Context, campaignID int64, wait time.Duration, work func(context.Context, inspection) error,
) error {
	return k.Locks.Run(ctx, "boards:"+strconv.FormatInt(campaignID, 10), wait, func(ctx context.Context) error {
		campaign, err := k.DB.Campaign(ctx, campaignID)
		if err != nil {
			return err
		}
		s, err := k.inspect(ctx, campaign)
		if err != nil {
			return err
		}
		return work(ctx, s)
	})
}

// eachCampaign visits those that aren't final. It goes on past a failure, and past campaigns that another writer is busy with.
func (k *Updater) eachCampaign(work func(*model.Campaign) error) error {
	var failures []error
	for _, campaign := range k.Catalog.All() {
		if campaign.Final() {
			continue
		}
		if err := work(campaign); err != nil && !errors.Is(err, lock.ErrBusy) {
			failures = append(failures, fmt.Errorf("%s: %w", campaign.Slug, err))
		}
	}
	return errors.Join(failures...)
}

// record notes in SQL that the store has reached head, and clears the markers that it took in.
func (k *Updater) record(ctx context.Context, head boardstore.Head, taken []store.ChangeMarker) error {
	k.Reader.saw(head)
	return k.DB.Write(ctx, func(tx *store.Tx) error {
		// If a newer rebuild has begun, it needs the markers.
		if err := holdAt(ctx, tx, head); err != nil {
			return err
		}
		return tx.ClearChanges(ctx, taken)
	})
}

// holdAt notes in SQL that the boards are at head, and refuses a writer whom another has overtaken.
func holdAt(ctx context.Context, tx *store.Tx, head boardstore.Head) error {
	latest, err := tx.RecordSequence(ctx, head.Campaign, head.Generation, head.Sequence)
	if err == nil && !latest {
		return boardstore.ErrFenced
	}
	return err
}
