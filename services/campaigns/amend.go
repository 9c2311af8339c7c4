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

// RefuseIfClassesFrozen refuses to move credits between classes while a frozen board would show that.
func RefuseIfClassesFrozen(campaign *store.Campaign, now time.Time) error {
	if campaign.FrozenBy(now) && (campaign.ClassBoards != store.ClassBoardsOff || len(campaign.Divisions) > 0) {
		return problem.New(problem.Conflict, "frozen")
	}
	return nil
}

// RefuseIfFinal refuses a change to a campaign whose results are confirmed.
func RefuseIfFinal(campaign *store.Campaign) error {
	if campaign.Final() {
		return problem.New(problem.Conflict, "results_final")
	}
	return nil
}
