package staff

import (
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
	page := func(form views.Form) templ.Component {
		return pages.PartnerKeys(r.pageAt(r.at("/keys")), keys, token, h.Origin(r), form)
	}
	return r.show(refusal, page)
}

// CreatePartnerKey makes a key and shows it. A redirect would have to carry the key, so there is none.
func (h Handlers) CreatePartnerKey(r Request) error {
	token, err := h.Partners.CreateKey(r.ctx, r.actor, r.campaign.ID, r.FormValue("name"))
	if err != nil {
		return h.showPartnerKeys(r, "", err)
	}
	return h.showPartnerKeys(r, token, nil)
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
