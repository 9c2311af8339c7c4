package rewards

import (
	"context"
	"time"

	"daka/services/core/outbox"
	"daka/services/domain/model"
	"daka/services/storage/store"
)

var events = map[model.ClaimStatus]outbox.Event{
	model.ClaimWaiting: outbox.ClaimCreated, model.ClaimHandedOver: outbox.ClaimHandedOver, model.ClaimCancelled: outbox.ClaimCancelled,
}

// emitClaimEvent adds the webhook event for a claim's new status to the outbox.
func emitClaimEvent(ctx context.Context, tx *store.Tx, student model.Student, claim model.Claim, now time.Time) error {
	return outbox.Emit(ctx, tx, student.CampaignID, now, events[claim.Status], map[string]int64{
		"claim_id": claim.ID, "reward_id": claim.RewardID, "student_id": student.ID, "school_id": student.SchoolID,
	})
}
