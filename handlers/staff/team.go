package staff

import (
	"github.com/a-h/templ"

	"daka/handlers/web"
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

// InviteToDuty invites one.
func (h Handlers) InviteToDuty(r Request) error {
	handover, err := h.Accounts.InviteToDuty(r.ctx, r.actor, r.campaign.ID, web.Posted(r))
	if err != nil {
		return r.refuseOn(err, h.loadTeam, r.at("/team"))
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
