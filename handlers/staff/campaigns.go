package staff

import (
	"daka/handlers/web"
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
