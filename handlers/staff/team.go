package staff

import (
	"github.com/a-h/templ"

	"daka/handlers/web"
	"daka/services/accounts"
	"daka/views"
	pages "daka/views/staff"
)

func (h Handlers) loadTeam(r Request, page pages.Page) (formPage, error) {
	people, err := h.Accounts.OnDuty(r.ctx, r.actor, r.campaign.ID)
	if err != nil {
		return nil, err
	}
	districts, err := h.Rankings.Districts(r.ctx, r.campaign)
	return func(form views.Form) templ.Component { return pages.Team(page, people, districts, form) }, err
}

// Team lists a campaign's editors and observers.
func (h Handlers) Team(r Request) error { return r.showBlank(h.loadTeam) }

type teamInvitationForm struct {
	Email    string `form:"email"`
	Office   string `form:"office"`
	District string `form:"district"`
}

// InviteToDuty invites one.
func (h Handlers) InviteToDuty(r Request) error {
	form, err := web.BindForm[teamInvitationForm](r)
	if err != nil {
		return err
	}
	handover, err := h.Accounts.InviteToDuty(r.ctx, r.actor, r.campaign.ID, accounts.TeamInvitation(form))
	if err != nil {
		return r.renderFormError(err, h.loadTeam, r.at("/team"))
	}
	return h.handOver(r, handover, r.at("/team"))
}

// RemoveFromDuty removes one.
func (h Handlers) RemoveFromDuty(r Request) error {
	id, err := web.ID(r, "person")
	if err != nil {
		return err
	}
	if err := h.Accounts.RemoveFromDuty(r.ctx, r.actor, r.campaign.ID, id); err != nil {
		return err
	}
	return r.done(r.at("/team"), "role_removed")
}
