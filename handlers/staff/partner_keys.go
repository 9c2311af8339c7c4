package staff

import (
	"github.com/a-h/templ"

	"daka/handlers/web"
	"daka/views"
	pages "daka/views/staff"
)

// PartnerKeys lists the keys of partners' apps.
func (h Handlers) PartnerKeys(r Request) error {
	return h.showPartnerKeys(r, pages.Keys{ForNewPartner: true}, nil)
}

func (h Handlers) showPartnerKeys(r Request, shown pages.Keys, refusal error) (err error) {
	if shown.Keys, err = h.Partners.ListKeys(r.ctx, r.actor, r.campaign.ID); err != nil {
		return err
	}
	if shown.Partners, err = h.Partners.ListPartners(r.ctx, r.actor); err != nil {
		return err
	}
	shown.Origin = h.Origin(r)
	return web.RenderFormError(r, refusal, func(form views.Form) templ.Component {
		return pages.PartnerKeys(r.pageAt(r.admin().Keys()), shown, form)
	})
}

// partnerKeyForm names either a known partner or a new one.
type partnerKeyForm struct {
	PartnerID int64  `form:"partner"`
	Name      string `form:"name"`
}

// CreatePartnerKey makes a key and shows it. A redirect would have to carry the key, so there is none.
func (h Handlers) CreatePartnerKey(r Request) error {
	form, err := web.BindForm[partnerKeyForm](r)
	if err != nil {
		return err // the id is a hidden field, which the user can't correct
	}
	shown := pages.Keys{ForNewPartner: form.PartnerID == 0}
	if shown.ForNewPartner {
		shown.Token, err = h.Partners.CreateKey(r.ctx, r.actor, r.campaign.ID, form.Name)
	} else {
		shown.Token, err = h.Partners.CreateKeyFor(r.ctx, r.actor, r.campaign.ID, form.PartnerID)
	}
	return h.showPartnerKeys(r, shown, err)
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
	return r.done(r.admin().Keys(), "partner_key_revoked")
}
