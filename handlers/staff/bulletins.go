package staff

import (
	"cmp"
	"errors"

	"daka/handlers/web"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/outcome/bulletin"
	pages "daka/views/staff"
)

// BulletinDesk offers the bulletin of ?period, or the latest one, for reprinting.
func (h Handlers) BulletinDesk(r Request) error {
	if err := r.actor.RequireCampaignRole(model.Editor, r.campaign.ID); err != nil {
		return err
	}
	view, err := h.Rankings.AwaitView(r.ctx, r.campaign)
	if err != nil {
		return err
	}
	period, err := bulletin.Find(r.campaign, view, cmp.Or(r.QueryParam("period"), "latest"))
	if errors.Is(err, bulletin.ErrNotYet) {
		return web.Render(r, pages.NoBulletin(r.page()))
	}
	if err != nil {
		return err
	}
	shown, err := h.Bulletins.Of(r.ctx, r.campaign, view, period)
	if err != nil {
		return err
	}
	days, weeks := bulletin.Published(r.campaign, view, scoring.Daily), bulletin.Published(r.campaign, view, scoring.Weekly)
	return web.Render(r, pages.BulletinDesk(r.page(), shown, days, weeks))
}
