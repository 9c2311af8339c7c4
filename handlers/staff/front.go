package staff

import (
	"github.com/a-h/templ"

	"daka/handlers/web"
	"daka/services/core/campaigns"
	"daka/services/domain/badges"
	"daka/services/domain/model"
	"daka/services/platform/picture"
	"daka/views"
	pages "daka/views/staff"
)

// FrontForm shows what an editor can change of the front page.
func (h Handlers) FrontForm(r Request) error {
	if err := r.actor.RequireCampaignRole(model.Editor, r.campaign.ID); err != nil {
		return err
	}
	return web.Render(r, pages.FrontSettings(r.page(), editing(campaigns.FrontForm(r.campaign))))
}

// SaveFront stores the front page's texts and pictures.
func (h Handlers) SaveFront(r Request) (err error) {
	fields, pictures := []string{"cover"}, map[string]picture.Change{}
	for i := range campaigns.MaxBackers {
		_, _, logo := campaigns.BackerFields(i)
		fields = append(fields, logo)
	}
	for _, field := range fields {
		if pictures[field], err = sentPicture(r, field, "remove_"+field); err != nil {
			return err
		}
	}
	if err := h.Campaigns.SetFront(r.ctx, r.actor, r.campaign.ID, web.Posted(r), pictures); err != nil {
		return web.RenderFormError(r, err, func(form views.Form) templ.Component { return pages.FrontSettings(r.page(), form) })
	}
	return r.done(r.admin().Front(), "saved")
}

// BadgesForm shows a campaign's badges for editing.
func (h Handlers) BadgesForm(r Request) error {
	if err := r.actor.RequireCampaignRole(model.Editor, r.campaign.ID); err != nil {
		return err
	}
	return web.Render(r, pages.BadgeSettings(r.page(), editing(badges.FormOf(r.campaign))))
}

// SaveBadges stores a campaign's badges.
func (h Handlers) SaveBadges(r Request) error {
	if err := h.Campaigns.SetBadges(r.ctx, r.actor, r.campaign.ID, web.Posted(r)); err != nil {
		return web.RenderFormError(r, err, func(form views.Form) templ.Component { return pages.BadgeSettings(r.page(), form) })
	}
	return r.done(r.admin().Badges(), "saved")
}
