package staff

import (
	"strconv"

	"github.com/a-h/templ"

	"daka/handlers/web"
	"daka/views"
	pages "daka/views/staff"
)

// PartnerKeys lists the keys of partners' apps.
func (h Handlers) PartnerKeys(r Request) error { return h.showPartnerKeys(r, "", nil) }

func (h Handlers) showPartnerKeys(r Request, token string, refusal error) error {
	keys, err := h.Partners.ListKeys(r.ctx, r.actor, r.campaign.ID)
	if err != nil {
		return err
	}
	known, err := h.Partners.ListPartners(r.ctx, r.actor)
	if err != nil {
		return err
	}
	shown := pages.Keys{Keys: keys, Partners: known, Origin: h.Origin(r), Token: token, ForNewPartner: r.FormValue("partner") == ""}
	return r.show(refusal, func(form views.Form) templ.Component { return pages.PartnerKeys(r.pageAt(r.at("/keys")), shown, form) })
}

// CreatePartnerKey makes a key and shows it. A redirect would have to carry the key, so there is none.
func (h Handlers) CreatePartnerKey(r Request) error {
	token, err := h.createPartnerKey(r)
	return h.showPartnerKeys(r, token, err)
}

// createPartnerKey serves the partner whom the form chose, or else a new one.
func (h Handlers) createPartnerKey(r Request) (string, error) {
	chosen := r.FormValue("partner")
	if chosen == "" {
		return h.Partners.CreateKey(r.ctx, r.actor, r.campaign.ID, r.FormValue("name"))
	}
	id, _ := strconv.ParseInt(chosen, 10, 64) // what isn't a number is no partner's id
	return h.Partners.CreateKeyFor(r.ctx, r.actor, r.campaign.ID, id)
}

// RevokePartnerKey stops a key from working.
func (h Handlers) RevokePartnerKey(r Request) error {
	id, err := web.ID(r, "key")
	if err != nil {
		return err
	}
	if err := h.Partners.RevokeKey(r.ctx, r.actor, r.campaign.ID, id); err != nil {
		return err
	}
	return r.done(r.at("/keys"), "partner_key_revoked")
}
