// Package rewards lets students claim from a limited stock, and schools hand over what was claimed.
//
// Whatever changes a claim locks its student first, and its reward second.
package rewards

import (
	"context"
	"errors"
	"time"

	"daka/services/core/bulk"
	"daka/services/domain/model"
	"daka/services/platform/problem"
	"daka/services/platform/secret"
	"daka/services/storage/store"
)

// Service keeps rewards and their claims.
type Service struct {
	DB      *store.DB
	Keys    *secret.Keys
	Imports *bulk.Service
	Now     func() time.Time
}

// Find returns one of a campaign's rewards. They hold nothing private.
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
		return model.Reward{}, err
	}
	return find(ctx, tx.Queries, campaignID, id)
}
