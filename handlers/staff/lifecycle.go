package staff

import (
	"strconv"

	"github.com/a-h/templ"

	"daka/handlers/web"
	"daka/services/core/campaigns"
	"daka/services/platform/paths"
	"daka/services/platform/problem"
	"daka/views"
	pages "daka/views/staff"
)

// PublishPage offers to publish, archive or delete a campaign.
func (h Handlers) PublishPage(r Request) error {
	if err := r.actor.RequireAdministrator(); err != nil {
		return err
	}
	lifecycle, err := h.lifecycle(r)
	if err != nil {
		return err
	}
	return web.Render(r, pages.Publish(r.page(), lifecycle, views.Form{}))
}

func (h Handlers) lifecycle(r Request) (l pages.Lifecycle, err error) {
	l.Archivable = campaigns.RefuseArchiving(r.campaign, h.Now()) == nil
	if l.Deletable, err = h.Campaigns.Deletable(r.ctx, r.campaign); err != nil {
		return l, err
	}
	if r.campaign.Draft {
		l.Summary, err = h.Today.Summary(r.ctx, r.actor, r.campaign)
	}
	return l, err
}

// PublishCampaign makes a draft public.
func (h Handlers) PublishCampaign(r Request) error {
	if err := h.Campaigns.Publish(r.ctx, r.actor, r.campaign.ID); err != nil {
		return err
	}
	return r.done(r.admin().Overview(), "campaign_published")
}

// ArchiveCampaign takes an ended campaign off the lists.
func (h Handlers) ArchiveCampaign(r Request) error {
	if err := h.Campaigns.Archive(r.ctx, r.actor, r.campaign.ID); err != nil {
		return err
	}
	return r.done(r.admin().Publish(), "campaign_archived")
}

// UnarchiveCampaign puts a campaign back on the lists.
func (h Handlers) UnarchiveCampaign(r Request) error {
	if err := h.Campaigns.Unarchive(r.ctx, r.actor, r.campaign.ID); err != nil {
		return err
	}
	return r.done(r.admin().Publish(), "campaign_unarchived")
}

// DeleteCampaign deletes a campaign. The form names it by its ID, since a later campaign may take its slug, and has an address
// outside the campaign, which a repeated form still finds.
func (h Handlers) DeleteCampaign(r Request) (err error) {
	if err := r.actor.RequireAdministrator(); err != nil {
		return err
	}
	id, err := strconv.ParseInt(r.FormValue("campaign_id"), 10, 64)
	if err != nil {
		return problem.New(problem.Invalid, "bad_request")
	}
	if r.campaign, err = h.Catalog.ByID(r.ctx, id); err != nil {
		return err
	}
	_, refusal := h.Campaigns.Delete(r.ctx, r.actor, id, r.FormValue("delete_slug"))
	if refusal == nil {
		return web.RedirectWithFlash(r, paths.AdminCampaigns, web.Flash{Key: "campaign_deleted", Name: r.campaign.Title})
	}
	if !web.IsUserError(refusal) || problem.Is(refusal, problem.NotFound) {
		return refusal
	}
	web.SetCampaign(r, r.campaign)
	r.today = r.campaign.Today(h.Now())
	lifecycle, err := h.lifecycle(r)
	if err != nil {
		return err
	}
	return web.RenderFormError(r, refusal, func(form views.Form) templ.Component {
		return pages.Publish(r.pageAt(r.admin().Publish()), lifecycle, form)
	})
}
