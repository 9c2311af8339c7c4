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

// SaveSite stores the site's settings.
func (h Handlers) SaveSite(r Request) error {
	logo, err := sentPicture(r, "site_logo", "site_remove_logo")
	if err != nil {
		return err
	}
	form := web.Posted(r)
	english, sent := form["site_privacy_english"]
	if !sent { // by a script that knows of one notice only
		english = h.Catalog.Site().PrivacyEnglish
	}
	return h.siteChanged(r, h.SiteSettings.Save(r.ctx, r.actor, model.SiteSettings{
		Name: form["site_name"], Contact: form["site_contact"], Privacy: form["site_privacy"],
		ICP: form["site_icp"], Police: form["site_police"], PrivacyEnglish: english,
	}, logo))
}

// SaveRootFile adds a domain-verification file.
func (h Handlers) SaveRootFile(r Request) error {
	return h.siteChanged(r, h.SiteSettings.SaveRootFile(r.ctx, r.actor, r.FormValue("root_file_name"), r.FormValue("root_file_content")))
}

// DeleteRootFile removes a domain-verification file.
func (h Handlers) DeleteRootFile(r Request) error {
	return h.siteChanged(r, h.SiteSettings.DeleteRootFile(r.ctx, r.actor, r.FormValue("name")))
}

func (h Handlers) siteChanged(r Request, err error) error {
	if err != nil {
		return h.showSite(r, err)
	}
	return r.done(paths.AdminSite, "saved")
}
