package campaigns

import (
	"cmp"
	"context"
	"time"

	"daka/services/problem"
	"daka/services/store"
)

// AmendUnlessFrozen is Amend for a change that would move frozen boards too.
func AmendUnlessFrozen(ctx context.Context, tx *store.Tx, campaignID int64, now time.Time) error {
	campaign, err := Amend(ctx, tx, campaignID)
	if err == nil && campaign.FrozenBy(now) {
		return problem.New(problem.Conflict, "frozen")
	}
	return err
}

// Amend comes before any change by staff that could move a result. It locks the campaign, refuses
// if its results are final, and raises its revision, which stops results from being confirmed unseen.
func Amend(ctx context.Context, tx *store.Tx, campaignID int64) (store.Campaign, error) {
	campaign, err := tx.LockCampaign(ctx, campaignID)
	if err = cmp.Or(err, RefuseIfFinal(&campaign)); err != nil {
		return campaign, err
	}
	return campaign, tx.Edited(ctx, campaignID, store.ContentEdit())
}
