package staff

import (
	"daka/handlers/web"
	"daka/services/domain/model"
	"daka/services/platform/paths"
	pages "daka/views/staff"
)

// Home leads to the actor's only campaign, or else lists the campaigns.
func (h Handlers) Home(r Request) error {
	if own := h.Campaigns.Of(r.actor); len(own) == 1 {
		return web.RedirectWithFlash(r, paths.Staff(own[0].Slug).Overview(), web.FlashOf(r))
	}
	return h.CampaignList(r)
}

// CampaignList lists the campaigns.
func (h Handlers) CampaignList(r Request) error {
	return web.Render(r, pages.Campaigns(r.page(), h.Campaigns.Of(r.actor), h.Now()))
}

// Overview shows a campaign's first staff page. Editors and observers are redirected to their own tab.
func (h Handlers) Overview(r Request) error {
	if !r.actor.Administrator {
		switch r.actor.AssignmentIn(r.campaign.ID).Role {
		case model.Editor:
			return web.Redirect(r, r.admin().Tasks())
		case model.Observer:
			return web.Redirect(r, r.admin().Launch())
		}
	}
	headcount, err := h.Campaigns.Headcount(r.ctx, r.actor, r.campaign.ID)
	if err != nil {
		return err
	}
	return web.Render(r, pages.Overview(r.page(), headcount, h.Now()))
}
