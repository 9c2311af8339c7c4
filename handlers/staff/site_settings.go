package staff

import (
	"github.com/a-h/templ"

	"daka/handlers/web"
	"daka/services/domain/model"
	"daka/services/ops/sitesettings"
	"daka/services/platform/editconflict"
	"daka/services/platform/paths"
	"daka/views"
	pages "daka/views/staff"
)

// SiteForm shows the site's settings.
func (h Handlers) SiteForm(r Request) error { return h.showSite(r, nil) }

func (h Handlers) showSite(r Request, refusal error) error {
	files, err := h.SiteSettings.RootFiles(r.ctx, r.actor)
	if err != nil {
		return err
	}
	page := func(form views.Form) templ.Component {
		return pages.SiteSettings(r.pageAt(paths.AdminSite), form.Over(editconflict.Editing(sitesettings.FormOf(*h.Catalog.Site()))), files)
	}
	return web.RenderFormError(r, refusal, page)
}

// siteForm holds the site's settings. A request without PrivacyEnglish keeps the stored text.
type siteForm struct {
	Name           string  `form:"site_name"`
	Contact        string  `form:"site_contact"`
	Privacy        string  `form:"site_privacy"`
	PrivacyEnglish *string `form:"site_privacy_english"`
	ICP            string  `form:"site_icp"`
	Police         string  `form:"site_police"`
}

// SaveSite stores the site's settings.
func (h Handlers) SaveSite(r Request) error {
	logo, err := sentPicture(r, "site_logo", "site_remove_logo")
	if err != nil {
		return err
	}
	posted, err := web.BindForm[siteForm](r)
	if err != nil {
		return err
	}
	settings := model.SiteSettings{
		Name: posted.Name, Contact: posted.Contact, Privacy: posted.Privacy, ICP: posted.ICP, Police: posted.Police,
		PrivacyEnglish: h.Catalog.Site().PrivacyEnglish,
	}
	if posted.PrivacyEnglish != nil {
		settings.PrivacyEnglish = *posted.PrivacyEnglish
	}
	return h.siteChanged(r, h.SiteSettings.Save(r.ctx, r.actor, settings, logo))
}

type rootFileForm struct {
	Name    string `form:"root_file_name"`
	Content string `form:"root_file_content"`
}

// SaveRootFile adds a domain-verification file.
func (h Handlers) SaveRootFile(r Request) error {
	posted, err := web.BindForm[rootFileForm](r)
	if err != nil {
		return err
	}
	return h.siteChanged(r, h.SiteSettings.SaveRootFile(r.ctx, r.actor, posted.Name, posted.Content))
}

// DeleteRootFile removes a domain-verification file.
func (h Handlers) DeleteRootFile(r Request) error {
	posted, err := web.BindForm[nameForm](r)
	if err != nil {
		return err
	}
	return h.siteChanged(r, h.SiteSettings.DeleteRootFile(r.ctx, r.actor, posted.Name))
}

func (h Handlers) siteChanged(r Request, err error) error {
	if err != nil {
		return h.showSite(r, err)
	}
	return r.done(paths.AdminSite, "saved")
}
