package staff

import (
	"cmp"

	"github.com/a-h/templ"

	"daka/handlers/web"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/platform/confirm"
	"daka/services/platform/paths"
	"daka/views"
	pages "daka/views/staff"
)

// Home lists the campaigns.
func (h Handlers) Home(r Request) error {
	return web.Render(r, pages.Campaigns(r.page(), h.Campaigns.Of(r.actor), h.Now()))
}

// NewCampaignForm shows the settings form, with the defaults of the kind of campaign in ?kind.
func (h Handlers) NewCampaignForm(r Request) error {
	if err := r.actor.RequireAdministrator(); err != nil {
		return err
	}
	form, err := campaigns.FormOfKind(cmp.Or(r.QueryParam("kind"), string(model.DailyKind)))
	if err != nil {
		return err
	}
	return web.Render(r, pages.NewCampaign(r.page(), filled(form)))
}

// CreateCampaign creates a campaign.
func (h Handlers) CreateCampaign(r Request) (err error) {
	if r.campaign, err = h.Campaigns.Create(r.ctx, r.actor, web.Posted(r)); err != nil {
		return web.RenderFormError(r, err, func(form views.Form) templ.Component {
			return pages.NewCampaign(r.pageAt(paths.AdminNewCampaign), form)
		})
	}
	return r.done(r.admin().Overview(), "created")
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

// SettingsForm shows a campaign's settings.
func (h Handlers) SettingsForm(r Request) error {
	if err := r.actor.RequireAdministrator(); err != nil {
		return err
	}
	return web.Render(r, pages.Settings(r.page(), editing(campaigns.FormOf(r.campaign))))
}

// SaveSettings stores a campaign's settings. If it has begun, or its divisions are in use, it first previews the change's effect.
func (h Handlers) SaveSettings(r Request) error {
	if err := r.actor.RequireAdministrator(); err != nil {
		return err
	}
	values := web.Posted(r)
	settings := func(form views.Form) templ.Component { return pages.Settings(r.page(), form) }
	if r.returnsToForm() {
		return web.Render(r, settings(filled(values)))
	}
	refusal := h.Campaigns.Update(r.ctx, r.actor, r.campaign.ID, values, r.confirmation())
	if refusal == nil {
		return r.done(r.admin().Settings(), "saved")
	}
	if !confirm.Needed(refusal) {
		return web.RenderFormError(r, refusal, settings)
	}
	effect, err := h.Campaigns.Preview(r.ctx, r.actor, r.campaign, values)
	if err != nil {
		return web.RenderFormError(r, err, settings)
	}
	return r.showPreview(refusal, func(form views.Form) templ.Component { return pages.ConfirmSettings(r.page(), form, effect) })
}
