package rewards

import (
	"context"
	"errors"

	"daka/services/core/access"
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

// List returns all of a campaign's rewards, the withdrawn too.
func (s *Service) List(ctx context.Context, actor access.Actor, campaignID int64) (list []Stocked, err error) {
	if err := actor.RequireAdministrator(); err != nil {
		return nil, err
	}
	err = s.DB.Read(ctx, func(q store.Queries) error {
		rewards, err := q.Rewards(ctx, campaignID)
		for _, reward := range rewards {
			tally, err := q.TallyClaims(ctx, reward.ID)
			if err != nil {
				return err
			}
			list = append(list, Stocked{Reward: reward, ClaimTally: tally})
		}
		return err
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

// Add defines a reward, and returns its id.
func (s *Service) Add(ctx context.Context, actor access.Actor, campaign *model.Campaign, form Form, image picture.Change) (int64, error) {
	if err := actor.RequireAdministrator(); err != nil {
		return 0, err
	}
	var check input.Checker
	reward := form.over(&check, model.Reward{CampaignID: campaign.ID}, campaign.Zone)
	fitted := image.Fit(&check, "picture", picture.Small)
	if err := check.Problems.Err(); err != nil {
		return 0, err
	}
	err := s.DB.Write(ctx, func(tx *store.Tx) (err error) {
		if reward.ID, err = tx.AddReward(ctx, reward); err != nil {
			return err
		}
		if err := tx.SaveRewardPicture(ctx, reward.ID, fitted.Tag, fitted.Content); err != nil {
			return err
		}
		return tx.Audit(ctx, actor.AuditEntry(s.Now(), "reward_add", campaign.ID, auditDetail(reward, campaign.Zone)))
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
	fitted := image.Fit(&check, "picture", picture.Small) // outside the transaction, which check-ins would wait for
	return s.edit(ctx, actor, campaign, id, "reward_edit", func(tx *store.Tx, reward *model.Reward) error {
		if err := editconflict.Check(ctx, FormOf(*reward, campaign.Zone)); err != nil {
			return err
		}
		*reward = form.over(&check, *reward, campaign.Zone)
		if err := check.Problems.Err(); err != nil || !image.Wanted() {
			return err
		}
		return tx.SaveRewardPicture(ctx, id, fitted.Tag, fitted.Content)
	})
}

// SetWithdrawn stops new claims of a reward, or takes them again. Claims already made stand.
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

func (s *Service) edit(
	ctx context.Context, actor access.Actor, campaign *model.Campaign, id int64, action string, change func(*store.Tx, *model.Reward) error,
) error {
	if err := actor.RequireAdministrator(); err != nil {
		return err
	}
	return s.DB.Write(ctx, func(tx *store.Tx) error {
		reward, err := findLocked(ctx, tx, campaign.ID, id)
		if err != nil {
			return err
		}
		if err := change(tx, &reward); err != nil {
			return err
		}
		if err := tx.UpdateReward(ctx, reward); err != nil {
			return err
		}
		return tx.Audit(ctx, actor.AuditEntry(s.Now(), action, campaign.ID, auditDetail(reward, campaign.Zone)))
	})
}

// Picture returns a reward's, which is public.
func (s *Service) Picture(ctx context.Context, reward model.Reward) ([]byte, error) {
	picture, err := s.DB.RewardPicture(ctx, reward.ID)
	if errors.Is(err, store.ErrNotFound) {
		return nil, problem.New(problem.NotFound, "no_page")
	}
	return picture, err
}
