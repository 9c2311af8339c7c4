package site

import (
	"context"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"daka/handlers/web"
	"daka/services/activity/rewards"
	"daka/services/domain/model"
	"daka/services/platform/paths"
	"daka/views"
	pages "daka/views/site"
)

// RewardShelf shows a student their balance, their claims, and what they can claim.
func (h Handlers) RewardShelf(c echo.Context, student model.Student) error {
	shelf, err := h.Rewards.Shelf(c.Request().Context(), web.Campaign(c), student)
	if err != nil {
		return err
	}
	outcome := web.FlashOf(c).Key
	if outcome == "made" && shelf.Waiting() == 0 { // a form that is sent again may outlive its claim
		outcome = "repeated"
	}
	return web.Render(c, pages.RewardShelf(web.Page(c), shelf, outcome, views.Form{}))
}

type claimForm struct {
	Seen string `form:"seen"`
	Cost string `form:"cost"`
}

// ClaimReward claims a reward, and redirects to its pick-up code.
func (h Handlers) ClaimReward(c echo.Context, student model.Student) error {
	id, err := web.ID(c, "reward")
	if err != nil {
		return err
	}
	r, campaign := c.Request(), web.Campaign(c)
	address := paths.Campaign(campaign.Slug).For(student.ID).Rewards()
	posted, err := web.BindForm[claimForm](c)
	if err != nil {
		return err
	}
	request := rewards.Request{RewardID: id, Seen: posted.Seen, Cost: posted.Cost}
	made, refusal := h.Rewards.Claim(r.Context(), campaign, student, request)
	switch {
	case made:
		return web.RedirectWithFlash(c, paths.WithQuery(address, "claim", "made"), web.Flash{Key: "made"})
	case refusal == nil:
		return web.RedirectWithFlash(c, paths.WithQuery(address, "claim", "repeated"), web.Flash{Key: "repeated"})
	case !web.IsUserError(refusal):
		return refusal
	}
	shelf, err := h.Rewards.Shelf(r.Context(), campaign, student)
	if err != nil {
		return err
	}
	return web.RenderFormError(c, refusal, func(form views.Form) templ.Component {
		return pages.RewardShelf(web.PageAt(c, address), shelf, "", form)
	})
}

type rewardPictureKey struct{ id int64 }

// RewardPicture sends a reward's picture.
func (h Handlers) RewardPicture(c echo.Context) error {
	id, err := web.ID(c, "reward")
	if err != nil {
		return err
	}
	reward, err := h.Rewards.Find(c.Request().Context(), web.Campaign(c).ID, id)
	if err != nil {
		return err
	}
	return h.sendPicture(c, rewardPictureKey{id: id}, reward.PictureTag, func(ctx context.Context) ([]byte, error) {
		return h.Rewards.Picture(ctx, reward)
	})
}
