// Package rewards lets students claim rewards from a limited stock, and schools hand them over. Start at Service.Claim.
//
// Every change to a claim locks its student first and its reward second. Edits of a reward go through campaigns.Editor. Hand-overs and
// cancellations don't, so that the teachers of all schools needn't queue for the campaign's lock or wait for imports.
package rewards

import (
	"context"
	"errors"
	"fmt"
	"time"

	"daka/services/core/bulk"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/platform/problem"
	"daka/services/platform/secret"
	"daka/services/storage/store"
)

// Service manages rewards and their claims.
type Service struct {
	DB     *store.DB
	Keys   *secret.Keys
	Bulk   *bulk.Service
	Editor *campaigns.Editor
	Now    func() time.Time
}

// Find returns one of a campaign's rewards. It checks no permission, since rewards are public.
func (s *Service) Find(ctx context.Context, campaignID, id int64) (model.Reward, error) {
	return find(ctx, s.DB.Queries, campaignID, id)
}

func find(ctx context.Context, q store.Queries, campaignID, id int64) (model.Reward, error) {
	reward, err := q.Reward(ctx, campaignID, id)
	if errors.Is(err, store.ErrNotFound) {
		return reward, problem.New(problem.NotFound, "no_reward")
	}
	return reward, err
}

func findLocked(ctx context.Context, tx *store.Tx, campaignID, id int64) (model.Reward, error) {
	if err := tx.LockReward(ctx, id); err != nil {
		return model.Reward{}, fmt.Errorf("locking the reward: %w", err)
	}
	return find(ctx, tx.Queries, campaignID, id)
}

// Exist reports whether a campaign has rewards. A withdrawn one counts, since its claims may still wait.
func (s *Service) Exist(ctx context.Context, campaignID int64) (bool, error) {
	return s.DB.HasRewards(ctx, campaignID)
}
