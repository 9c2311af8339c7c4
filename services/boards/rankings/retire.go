package rankings

import (
	"context"
	"errors"
	"fmt"

	"daka/services/platform/lock"
	"daka/services/storage/store"
)

// retireFinal deletes the stored boards and period snapshots of campaigns whose results are final, once per process.
func (u *Updater) retireFinal(ctx context.Context) error {
	var failures []error
	for _, campaign := range u.Catalog.All() {
		if _, done := u.retiredResults.Load(campaign.ResultsID); done || !campaign.Final() {
			continue
		}
		if err := u.withLock(ctx, campaign.ID, 0, u.retire); err != nil && !errors.Is(err, lock.ErrBusy) {
			failures = append(failures, fmt.Errorf("%s: %w", campaign.Slug, err))
		}
	}
	return errors.Join(failures...)
}

func (u *Updater) retire(ctx context.Context, s inspection) error {
	if s.condition != retired {
		return nil
	}
	next := store.SnapshotSet{Campaign: s.campaign.ID}
	// With a new generation number, the boards count as unbuilt if the results are reopened.
	err := u.DB.Write(ctx, func(tx *store.Tx) (err error) {
		next.Generation, err = tx.NextGeneration(ctx, s.campaign.ID, s.head.Generation)
		return err
	})
	if err != nil {
		return err
	}
	// These steps are independent, so each runs even if another fails.
	dropBoardsErr := u.Boards.Drop(ctx, s.campaign.ID)
	dropSnapshotsErr := u.dropSnapshotsBefore(ctx, next)
	upgradeErr := upgradeResults(ctx, u.DB, s.campaign)
	if err := errors.Join(dropBoardsErr, dropSnapshotsErr, upgradeErr); err != nil {
		return err
	}
	u.retiredResults.Store(s.campaign.ResultsID, true)
	return nil
}
