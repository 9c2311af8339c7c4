package staff

import (
	"github.com/a-h/templ"

	"daka/handlers/web"
	"daka/services/activity/rewards"
	"daka/services/domain/model"
	"daka/views"
	pages "daka/views/staff"
)

// RewardList shows the rewards, and the form for another.
func (h Handlers) RewardList(r Request) error {
	list, err := h.Rewards.List(r.ctx, r.actor, r.campaign.ID)
	if err != nil {
		return err
	}
	return web.Render(r, pages.RewardList(r.page(), list, filled(rewards.NewForm())))
}

// AddReward defines a reward.
func (h Handlers) AddReward(r Request) error {
	image, err := sentPicture(r, "picture", "remove_picture")
	if err != nil {
		return err
	}
	_, refusal := h.Rewards.Add(r.ctx, r.actor, r.campaign, web.Posted(r), image)
	if refusal == nil {
		return r.done(r.admin().Rewards(), "reward_saved")
	}
	list, err := h.Rewards.List(r.ctx, r.actor, r.campaign.ID)
	if err != nil {
		return err
	}
	return web.RenderFormError(r, refusal, func(form views.Form) templ.Component { return pages.RewardList(r.page(), list, form) })
}

func (h Handlers) routedReward(r Request) (model.Reward, error) {
	id, err := web.ID(r, "reward")
	if err != nil {
		return model.Reward{}, err
	}
	return h.Rewards.Get(r.ctx, r.actor, r.campaign.ID, id)
}

// RewardForm shows a reward for editing.
func (h Handlers) RewardForm(r Request) error {
	reward, err := h.routedReward(r)
	if err != nil {
		return err
	}
	return web.Render(r, pages.RewardForm(r.page(), reward, editing(rewards.FormOf(reward, r.campaign.Zone))))
}

// UpdateReward changes a reward.
func (h Handlers) UpdateReward(r Request) error {
	reward, err := h.routedReward(r)
	if err != nil {
		return err
	}
	image, err := sentPicture(r, "picture", "remove_picture")
	if err != nil {
		return err
	}
	if err := h.Rewards.Update(r.ctx, r.actor, r.campaign, reward.ID, web.Posted(r), image); err != nil {
		return web.RenderFormError(r, err, func(form views.Form) templ.Component { return pages.RewardForm(r.page(), reward, form) })
	}
	return r.done(r.admin().Rewards(), "reward_saved")
}

// WithdrawReward stops new claims of a reward.
func (h Handlers) WithdrawReward(r Request) error { return h.setWithdrawn(r, true, "reward_withdrawn") }

// RestoreReward offers a withdrawn reward again.
func (h Handlers) RestoreReward(r Request) error { return h.setWithdrawn(r, false, "reward_saved") }

func (h Handlers) setWithdrawn(r Request, withdrawn bool, flashKey string) error {
	id, err := web.ID(r, "reward")
	if err != nil {
		return err
	}
	if err := h.Rewards.SetWithdrawn(r.ctx, r.actor, r.campaign, id, withdrawn); err != nil {
		return err
	}
	return r.done(r.admin().Rewards(), flashKey)
}
