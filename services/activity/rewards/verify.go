package rewards

import (
	"context"
	"fmt"

	"daka/services/core/access"
	"daka/services/storage/store"
)

// Verify compares each reward's count of claims with the claims, and returns the differences in words for an operator.
func (s *Service) Verify(ctx context.Context, campaignID int64) (differences []string, err error) {
	rewards, err := s.List(ctx, access.Operator(), campaignID)
	for _, reward := range rewards {
		if reward.Claimed != reward.Live() {
			differences = append(differences, fmt.Sprintf("reward %d counts %d claims, but has %d", reward.ID, reward.Claimed, reward.Live()))
		}
	}
	return differences, err
}

// Recount mends what Verify finds.
func (s *Service) Recount(ctx context.Context, campaignID int64) error {
	return s.DB.Write(ctx, func(tx *store.Tx) error {
		rewards, err := tx.Rewards(ctx, campaignID)
		for _, reward := range rewards {
			if err == nil {
				err = recount(ctx, tx, campaignID, reward.ID)
			}
		}
		return err
	})
}

func recount(ctx context.Context, tx *store.Tx, campaignID, id int64) error {
	reward, err := findLocked(ctx, tx, campaignID, id)
	if err != nil {
		return err
	}
	tally, err := tx.TallyClaims(ctx, id)
	if err != nil {
		return err
	}
	return tx.AddClaimed(ctx, id, tally.Live()-reward.Claimed)
}
