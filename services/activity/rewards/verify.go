package rewards

import (
	"context"
	"fmt"

	"daka/services/core/access"
	"daka/services/storage/store"
)

// Verify compares each reward's claim counter with its stored claims, and returns a line for each difference.
func (s *Service) Verify(ctx context.Context, campaignID int64) (differences []string, err error) {
	rewards, err := s.List(ctx, access.Operator(), campaignID)
	if err != nil {
		return nil, err
	}
	for _, reward := range rewards {
		if reward.Claimed != reward.Live() {
			differences = append(differences, fmt.Sprintf("reward %d counts %d claims, but has %d", reward.ID, reward.Claimed, reward.Live()))
		}
	}
	return differences, nil
}

// Recount repairs the counters that Verify reports.
func (s *Service) Recount(ctx context.Context, campaignID int64) error {
	return s.DB.Write(ctx, func(tx *store.Tx) error {
		rewards, err := tx.Rewards(ctx, campaignID)
		if err != nil {
			return fmt.Errorf("loading the rewards: %w", err)
		}
		for _, reward := range rewards {
			if err := recount(ctx, tx, campaignID, reward.ID); err != nil {
				return fmt.Errorf("recounting reward %d: %w", reward.ID, err)
			}
		}
		return nil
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
