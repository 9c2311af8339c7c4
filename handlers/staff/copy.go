package staff

import (
	"github.com/a-h/templ"

	"daka/handlers/web"
	"daka/services/platform/confirm"
	"daka/services/platform/paths"
	"daka/views"
	pages "daka/views/staff"
)

// CopyForm shows the form that copies a campaign, with suggestions for the next one.
func (h Handlers) CopyForm(r Request) error {
	if err := r.actor.RequireAdministrator(); err != nil {
		return err
	}
	return web.Render(r, pages.CopyCampaign(r.page(), filled(h.Catalog.SuccessorForm(r.campaign, h.Now()))))
}

// CopyCampaign shows what a copy would carry and, once that is confirmed, makes it.
func (h Handlers) CopyCampaign(r Request) error {
	values := web.Posted(r)
	ask := func(form views.Form) templ.Component { return pages.CopyCampaign(r.page(), form) }
	plan, err := h.Rollover.Plan(r.ctx, r.actor, r.campaign, values, web.Ticked(r, "next_year"))
	if err != nil {
		return web.RenderFormError(r, err, ask)
	}
	if r.returnsToForm() {
		return web.Render(r, ask(filled(values)))
	}
	err = h.Rollover.Copy(r.ctx, r.actor, plan, r.confirmation(), nil)
	if confirm.Needed(err) {
		return r.showPreview(err, func(form views.Form) templ.Component { return pages.ConfirmCopy(r.page(), form, plan) })
	}
	if err != nil {
		return web.RenderFormError(r, err, ask)
	}
	return r.done(paths.Staff(plan.Campaign.Slug).Overview(), "campaign_copied")
}
