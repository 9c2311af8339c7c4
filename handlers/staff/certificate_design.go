package staff

import (
	"github.com/a-h/templ"

	"daka/handlers/web"
	"daka/services/outcome/results"
	"daka/services/platform/picture"
	"daka/views"
	"daka/views/site"
	pages "daka/views/staff"
)

func (h Handlers) specimens(r Request) (sheets site.Sheets, err error) {
	if err := r.actor.RequireAdministrator(); err != nil {
		return sheets, err
	}
	sheets = site.Sheets{Certificates: site.Specimens(web.Page(r)), Origin: h.Origin(r)}
	sheets.Marks, err = h.Results.MarksFor(r.ctx, r.campaign, sheets.Certificates)
	return sheets, err
}

// CertificateDesignForm shows the certificates' wording, signature and seal, for editing.
func (h Handlers) CertificateDesignForm(r Request) error {
	sheets, err := h.specimens(r)
	if err != nil {
		return err
	}
	return web.Render(r, pages.CertificateDesign(r.page(), sheets, editing(results.DesignForm(r.campaign))))
}

// SaveCertificateDesign stores the certificates' wording, signature and seal.
func (h Handlers) SaveCertificateDesign(r Request) error {
	sheets, err := h.specimens(r)
	if err != nil {
		return err
	}
	pictures := map[string]picture.Change{}
	for _, field := range []string{results.SignatureField, results.SealField} {
		if pictures[field], err = sentPicture(r, field, "remove_"+field); err != nil {
			return err
		}
	}
	if err := h.Results.SetDesign(r.ctx, r.actor, r.campaign.ID, web.Posted(r), pictures); err != nil {
		return web.RenderFormError(r, err, func(form views.Form) templ.Component { return pages.CertificateDesign(r.page(), sheets, form) })
	}
	return r.done(r.admin().CertificateDesign(), "saved")
}

// PrintSpecimens shows a certificate of each kind, with invented names.
func (h Handlers) PrintSpecimens(r Request) error {
	sheets, err := h.specimens(r)
	if err != nil {
		return err
	}
	return web.Render(r, site.Certificates(web.Page(r), sheets, r.admin().CertificateDesign()))
}
