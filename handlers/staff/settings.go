package staff

import (
	"cmp"

	"github.com/a-h/templ"

	"daka/handlers/web"
	"daka/services/core/campaigns"
	"daka/services/platform/confirm"
	"daka/services/platform/paths"
	"daka/views"
	pages "daka/views/staff"
)

// settingsPage returns the page of settings that the route names, if the actor may use it.
func (r Request) settingsPage() (campaigns.Page, error) {
	if err := r.actor.RequireAdministrator(); err != nil {
		return campaigns.Page{}, err
	}
	return campaigns.PageNamed(cmp.Or(r.Param("page"), paths.FirstSettingsPage))
}

// SettingsForm shows one page of a campaign's settings.
func (h Handlers) SettingsForm(r Request) error {
	page, err := r.settingsPage()
	if err != nil {
		return err
	}
	return web.Render(r, pages.Settings(r.page(), page, editing(page.Stored(r.campaign))))
}

// SaveSettings stores one page of a campaign's settings. If it has begun, or its divisions are in use, it first previews the effect.
func (h Handlers) SaveSettings(r Request) error {
	page, err := r.settingsPage()
	if err != nil {
		return err
	}
	values := page.Own(web.Posted(r))
	settings := func(form views.Form) templ.Component { return pages.Settings(r.page(), page, form) }
	if r.returnsToForm() {
		return web.Render(r, settings(filled(values)))
	}
	if r.Request().PostFormValue("step") == "more" {
		return web.Render(r, settings(filled(page.WithMoreRows(values))))
	}
	refusal := h.Campaigns.Update(r.ctx, r.actor, r.campaign.ID, values, r.confirmation())
	if refusal == nil {
		return h.doneRescoring(r, r.admin().SettingsPage(page.Name), "saved")
	}
	if !confirm.Needed(refusal) {
		return web.RenderFormError(r, refusal, settings)
	}
	effect, err := h.Campaigns.Preview(r.ctx, r.actor, r.campaign, values)
	if err != nil {
		return web.RenderFormError(r, err, settings)
	}
	return r.showPreview(refusal, func(form views.Form) templ.Component { return pages.ConfirmSettings(r.page(), page, form, effect) })
}
