package rewards

import (
	"context"
	"time"

	"daka/services/store"
	"daka/services/webhooks"
)

var events = map[store.ClaimStatus]webhooks.Event{
	store.Claimed: webhooks.ClaimCreated, store.HandedOver: webhooks.ClaimHandedOver, store.Cancelled: webhooks.ClaimCancelled,
}

// announce tells the campaign's webhooks that a claim has reached its status.
func announce(ctx context.Context, tx *store.Tx, student store.Student, claim store.Claim, now time.Time) error {
	return webhooks.Emit(ctx, tx, student.CampaignID, now, events[claim.Status], map[string]int64{
		"claim_id": claim.ID, "reward_id": claim.RewardID, "student_id": student.ID, "school_id": student.SchoolID,
	})
}
