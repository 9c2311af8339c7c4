package rankings

import (
	"context"
	"errors"
	"time"

	"daka/services/platform/problem"
)

// dropWait gives a rebuild that has just begun time to end.
const dropWait = 10 * time.Second

// Drop deletes the boards of a campaign that is being deleted. No writer stores them again, since withLock passes it over.
func (u *Updater) Drop(ctx context.Context, campaignID int64) error {
	return u.Locks.Run(ctx, boardsLock(campaignID), dropWait, func(ctx context.Context) error { return u.Boards.Drop(ctx, campaignID) })
}

// dropVanished deletes the boards of campaigns that another process has deleted, which may not share this board store.
func (u *Updater) dropVanished(ctx context.Context) error {
	listed := map[int64]bool{}
	for _, campaign := range u.Catalog.All() {
		listed[campaign.ID] = true
		u.seenCampaigns.Store(campaign.ID, true)
	}
	var failures []error
	for key := range u.seenCampaigns.Range {
		id := key.(int64)
		if listed[id] {
			continue
		}
		_, err := u.Catalog.ByID(ctx, id)
		if problem.Is(err, problem.NotFound) {
			if err = u.Drop(ctx, id); err == nil {
				u.seenCampaigns.Delete(id)
			}
		}
		failures = append(failures, err)
	}
	return errors.Join(failures...)
}
