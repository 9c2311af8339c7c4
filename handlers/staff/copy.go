package staff

import (
	"github.com/a-h/templ"

	"daka/handlers/web"
	"daka/views"
	pages "daka/views/staff"
)

// CopyForm suggests the next campaign.
func (h Handlers) CopyForm(r Request) error {
	if err := r.actor.RequireAdministrator(); err != nil {
		return err
	}
	return web.Render(r, pages.CopyCampaign(r.page(), filled(h.Catalog.SuccessorForm(r.campaign, h.Now()))))
}

// CopyCampaign shows what a copy would carry and, once that is confirmed, makes it.
func (h Handlers) CopyCampaign(r Request) error {
	values := web.Posted(r)
	step := values["step"]
	delete(values, "step")
	ask := func(form views.Form) templ.Component { return pages.CopyCampaign(r.page(), form) }
	plan, err := h.Copying.Plan(r.ctx, r.actor, r.campaign, values, web.Ticked(r, "next_year"))
	switch {
	case err != nil:
		return web.RenderFormError(r, err, ask)
	case step == "edit":
		return web.Render(r, ask(filled(values)))
	case step != "confirm":
		return web.Render(r, pages.ConfirmCopy(r.page(), filled(values), plan))
	}
	if err := h.Copying.Copy(r.ctx, r.actor, plan, nil); err != nil {
		return web.RenderFormError(r, err, ask)
	}
	return r.done("/admin/campaigns/"+plan.Campaign.Slug, "campaign_copied")
}
