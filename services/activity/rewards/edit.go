package rewards

import (
	"context"
	"errors"
	"fmt"

	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/platform/editconflict"
	"daka/services/platform/input"
	"daka/services/platform/picture"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

// Stocked is a reward with its claims counted.
type Stocked struct {
	model.Reward
	model.ClaimTally
}

// List returns all of a campaign's rewards, including withdrawn ones.
func (s *Service) List(ctx context.Context, actor access.Actor, campaignID int64) (list []Stocked, err error) {
	if err := actor.RequireAdministrator(); err != nil {
		return nil, err
	}
	err = s.DB.Read(ctx, func(q store.Queries) error {
		rewards, err := q.Rewards(ctx, campaignID)
		if err != nil {
			return fmt.Errorf("loading the rewards: %w", err)
		}
		for _, reward := range rewards {
			tally, err := q.TallyClaims(ctx, reward.ID)
			if err != nil {
				return fmt.Errorf("counting claims: %w", err)
			}
			list = append(list, Stocked{Reward: reward, ClaimTally: tally})
		}
		return nil
	})
	return list, err
}

// Get returns a reward for editing.
func (s *Service) Get(ctx context.Context, actor access.Actor, campaignID, id int64) (model.Reward, error) {
	if err := actor.RequireAdministrator(); err != nil {
		return model.Reward{}, err
	}
	return s.Find(ctx, campaignID, id)
}

// Add creates a reward and returns its ID.
func (s *Service) Add(ctx context.Context, actor access.Actor, campaign *model.Campaign, form Form, image picture.Change) (int64, error) {
	if err := actor.RequireAdministrator(); err != nil {
		return 0, err
	}
	var check input.Checker
	reward := form.applyTo(&check, model.Reward{CampaignID: campaign.ID}, campaign.Zone)
	fitted := image.Fit(&check, "picture", picture.Small)
	if err := check.Problems.Err(); err != nil {
		return 0, err
	}
	err := s.Editor.Edit(ctx, rewardEdit(actor, campaign, "reward_add"), func(tx *campaigns.EditTx) (err error) {
		if reward.ID, err = tx.AddReward(ctx, reward); err != nil {
			return fmt.Errorf("storing the reward: %w", err)
		}
		tx.Detail = auditDetail(reward, campaign.Zone)
		return tx.SaveRewardPicture(ctx, reward.ID, fitted.Tag, fitted.Content)
	})
	return reward.ID, err
}

// Update changes a reward. Claims already made keep their cost.
func (s *Service) Update(
	ctx context.Context, actor access.Actor, campaign *model.Campaign, id int64, form Form, image picture.Change,
) error {
	if err := actor.RequireAdministrator(); err != nil {
		return err
	}
	var check input.Checker
	fitted := image.Fit(&check, "picture", picture.Small) // slow, so done before the transaction, which blocks check-ins
	return s.edit(ctx, actor, campaign, id, "reward_edit", func(tx *store.Tx, reward *model.Reward) error {
		if err := editconflict.Check(ctx, FormOf(*reward, campaign.Zone)); err != nil {
			return err
		}
		*reward = form.applyTo(&check, *reward, campaign.Zone)
		if err := check.Problems.Err(); err != nil {
			return err
		}
		if !image.Wanted() {
			return nil
		}
		return tx.SaveRewardPicture(ctx, id, fitted.Tag, fitted.Content)
	})
}

// SetWithdrawn stops or resumes new claims of a reward. Existing claims stay valid.
func (s *Service) SetWithdrawn(ctx context.Context, actor access.Actor, campaign *model.Campaign, id int64, withdrawn bool) error {
	action := "reward_restore"
	if withdrawn {
		action = "reward_withdraw"
	}
	return s.edit(ctx, actor, campaign, id, action, func(_ *store.Tx, reward *model.Reward) error {
		reward.Withdrawn = withdrawn
		return nil
	})
}

// rewardEdit describes a change to a reward. Rewards can still be claimed after final results, and no cached page shows them.
func rewardEdit(actor access.Actor, campaign *model.Campaign, action string) campaigns.Edit {
	return campaigns.Edit{CampaignID: campaign.ID, Actor: actor, Action: action, AfterFinal: true, KeepRevision: true}
}

// edit locks a reward, applies change to it, and stores it.
func (s *Service) edit(
	ctx context.Context, actor access.Actor, campaign *model.Campaign, id int64, action string, change func(*store.Tx, *model.Reward) error,
) error {
	if err := actor.RequireAdministrator(); err != nil {
		return err
	}
	return s.Editor.Edit(ctx, rewardEdit(actor, campaign, action), func(tx *campaigns.EditTx) error {
		reward, err := findLocked(ctx, tx.Tx, campaign.ID, id)
		if err != nil {
			return err
		}
		if err := change(tx.Tx, &reward); err != nil {
			return err
		}
		tx.Detail = auditDetail(reward, campaign.Zone)
		return tx.UpdateReward(ctx, reward)
	})
}

// Picture returns a reward's picture, which is public.
func (s *Service) Picture(ctx context.Context, reward model.Reward) ([]byte, error) {
	picture, err := s.DB.RewardPicture(ctx, reward.ID)
	if errors.Is(err, store.ErrNotFound) {
		return nil, problem.New(problem.NotFound, "no_page")
	}
	return picture, err
}
