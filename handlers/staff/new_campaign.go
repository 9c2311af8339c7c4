package staff

import (
	"cmp"
	"errors"

	"github.com/a-h/templ"

	"daka/handlers/web"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/platform/confirm"
	"daka/services/platform/paths"
	"daka/services/platform/problem"
	"daka/services/school/rollover"
	"daka/views"
	pages "daka/views/staff"
)

// NewCampaignForm shows the form that creates a campaign, with the kind in ?kind chosen.
func (h Handlers) NewCampaignForm(r Request) error {
	if err := r.actor.RequireAdministrator(); err != nil {
		return err
	}
	values := campaigns.Form{"kind": cmp.Or(r.QueryParam("kind"), string(model.DailyKind))}
	return web.Render(r, pages.NewCampaign(r.page(), filled(values), h.Catalog.All()))
}

// CopyForm is NewCampaignForm with the campaign chosen as the source, and with suggestions for the next one.
func (h Handlers) CopyForm(r Request) error {
	if err := r.actor.RequireAdministrator(); err != nil {
		return err
	}
	values := campaigns.SuccessorForm(r.campaign, h.Now())
	values["people_from"] = r.campaign.Slug
	return web.Render(r, pages.NewCampaign(r.page(), filled(values), h.Catalog.All()))
}

// CreateCampaign creates a draft. If that takes another's people, it first previews what is carried over.
func (h Handlers) CreateCampaign(r Request) error {
	if err := r.actor.RequireAdministrator(); err != nil {
		return err
	}
	values := campaigns.Form(web.Posted(r)).AsDraft(true)
	values["bulletins"] = string(model.BulletinsByEditor)
	ask := func(form views.Form) templ.Component {
		return pages.NewCampaign(r.pageAt(paths.AdminNewCampaign), form, h.Catalog.All())
	}
	switch {
	case r.returnsToForm():
		return web.Render(r, ask(filled(values)))
	case values["people_from"] != "":
		return h.copyCampaign(r, values, ask)
	case web.Ticked(r, "next_year"):
		return web.RenderFormError(r, problem.InField("people_from", "next_year_needs_people"), ask)
	case web.Ticked(r, rollover.BankField):
		return web.RenderFormError(r, problem.InField("people_from", "bank_needs_source"), ask)
	}
	form, err := h.Catalog.FreshForm(values)
	if err != nil {
		return web.RenderFormError(r, err, ask)
	}
	campaign, err := h.Campaigns.Create(r.ctx, r.actor, form)
	if err != nil {
		return web.RenderFormError(r, err, ask)
	}
	return r.done(paths.Staff(campaign.Slug).Overview(), "created")
}

func (h Handlers) copyCampaign(r Request, values campaigns.Form, ask formPage) error {
	from, err := h.Catalog.BySlug(r.ctx, values["people_from"])
	if problem.Is(err, problem.NotFound) {
		err = problem.InField("people_from", "source_gone")
	}
	if err != nil {
		return web.RenderFormError(r, err, ask)
	}
	plan, err := h.Rollover.Plan(r.ctx, r.actor, from, values, web.Ticked(r, "next_year"))
	if err != nil {
		return web.RenderFormError(r, err, ask)
	}
	answer := r.confirmation()
	if values["step"] == "update" || values[rollover.SchoolField] != "" {
		answer = confirm.Answer{}
	}
	err = h.Rollover.Copy(r.ctx, r.actor, plan, answer, nil)
	// Next year's preview holds choices of its own, so finding it changed is an ordinary step.
	updated := plan.NextYear && errors.Is(err, confirm.ErrChanged)
	if updated {
		err = confirm.ErrUnseen
	}
	if confirm.Needed(err) {
		return r.showPreview(err, func(form views.Form) templ.Component {
			return pages.ConfirmCopy(r.pageAt(paths.AdminNewCampaign), form, plan, updated)
		})
	}
	if err != nil {
		return web.RenderFormError(r, err, ask)
	}
	return r.done(paths.Staff(plan.Campaign.Slug).Overview(), "campaign_copied")
}
