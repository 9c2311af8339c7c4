package staff

import (
	"cmp"
	"errors"
	"slices"

	"daka/handlers/web"
	"daka/services/boards/rankings"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/outcome/bulletin"
	pages "daka/views/staff"
)

// BulletinDesk offers the bulletin of ?period, or the latest one, for reprinting, and the public boards' pictures.
func (h Handlers) BulletinDesk(r Request) error {
	if err := r.actor.RequireCampaignRole(model.Editor, r.campaign.ID); err != nil {
		return err
	}
	view, err := h.Rankings.AwaitView(r.ctx, r.campaign)
	if err != nil {
		return err
	}
	districts, err := h.Rankings.PublicDistricts(r.ctx, r.campaign)
	if err != nil {
		return err
	}
	boards := rankings.PublicKinds(r.campaign, districts)
	if r.campaign.Purged() {
		boards = slices.DeleteFunc(boards, func(kind rankings.Kind) bool { return kind.Unit() == rankings.Student })
	}
	period, err := bulletin.Find(r.campaign, view, cmp.Or(r.QueryParam("period"), "latest"))
	if errors.Is(err, bulletin.ErrNotYet) {
		return web.Render(r, pages.NoBulletin(r.page(), boards))
	}
	if err != nil {
		return err
	}
	shown, err := h.Bulletins.Of(r.ctx, r.campaign, view, period)
	if err != nil {
		return err
	}
	days, weeks := bulletin.Published(r.campaign, view, scoring.Daily), bulletin.Published(r.campaign, view, scoring.Weekly)
	return web.Render(r, pages.BulletinDesk(r.page(), shown, days, weeks, boards))
}
