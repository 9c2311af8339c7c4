package staff

import (
	"github.com/a-h/templ"

	"daka/handlers/web"
	"daka/services/staff/accounts"
	"daka/views"
	pages "daka/views/staff"
)

func (h Handlers) loadTeam(r Request, page pages.Page) (formPage, error) {
	people, err := h.Accounts.WithCampaignRole(r.ctx, r.actor, r.campaign.ID)
	if err != nil {
		return nil, err
	}
	districts, err := h.Rankings.Districts(r.ctx, r.campaign)
	if err != nil {
		return nil, err
	}
	return func(form views.Form) templ.Component { return pages.Team(page, people, districts, form) }, nil
}

// Team lists a campaign's editors and observers.
func (h Handlers) Team(r Request) error { return r.showBlank(h.loadTeam) }

type teamInvitationForm struct {
	Login     string `form:"email"`
	Role      string `form:"office"`
	District  string `form:"district"`
	HolderKey string `form:"same_person"`
}

// InviteToCampaign invites an editor or an observer.
func (h Handlers) InviteToCampaign(r Request) error {
	form, err := web.BindForm[teamInvitationForm](r)
	if err != nil {
		return err
	}
	handover, err := h.Accounts.InviteToCampaign(r.ctx, r.actor, r.campaign.ID, accounts.TeamInvitation(form))
	if err != nil {
		return r.renderFormError(err, h.loadTeam, r.admin().Team())
	}
	return h.handOver(r, handover, r.admin().Team())
}

// RemoveFromCampaign takes a person's campaign role away.
func (h Handlers) RemoveFromCampaign(r Request) error {
	id, err := web.ID(r, "person")
	if err != nil {
		return err
	}
	if err := h.Accounts.RemoveFromCampaign(r.ctx, r.actor, r.campaign.ID, id); err != nil {
		return err
	}
	return r.done(r.admin().Team(), "role_removed")
}
