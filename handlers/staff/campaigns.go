package staff

import (
	"slices"

	"daka/handlers/web"
	"daka/services/domain/model"
	"daka/services/platform/paths"
	pages "daka/views/staff"
)

// Home leads to the actor's only campaign that isn't archived, or else lists the campaigns.
func (h Handlers) Home(r Request) error {
	own := slices.DeleteFunc(h.Campaigns.Of(r.actor), func(c *model.Campaign) bool { return c.Archived })
	if len(own) == 1 {
		return web.RedirectWithFlash(r, paths.Staff(own[0].Slug).Overview(), web.FlashOf(r))
	}
	return h.CampaignList(r)
}

// CampaignList lists the campaigns.
func (h Handlers) CampaignList(r Request) error {
	return web.Render(r, pages.Campaigns(r.page(), h.Campaigns.Of(r.actor), h.Now()))
}
