package staff

import (
	"maps"

	"github.com/a-h/templ"

	"daka/handlers/web"
	"daka/services/store"
	"daka/views"
	pages "daka/views/staff"
)

// SiteForm shows the site's settings.
func (h Handlers) SiteForm(r Request) error { return h.showSite(r, nil) }

func (h Handlers) showSite(r Request, refusal error) error {
	files, err := h.Publisher.RootFiles(r.ctx, r.actor)
	if err != nil {
		return err
	}
	page := func(form views.Form) templ.Component {
		stored := h.Catalog.Site()
		values := map[string]string{
			"site_name": stored.Name, "site_contact": stored.Contact, "site_privacy": stored.Privacy,
			"site_icp": stored.ICP, "site_police": stored.Police,
		}
		maps.Copy(values, form.Values)
		return pages.SiteSettings(r.pageAt("/admin/site"), views.Form{Values: values, Problems: form.Problems}, files)
	}
	return r.show(refusal, page)
}

// SaveSite stores the site's settings.
func (h Handlers) SaveSite(r Request) error {
	logo, err := sentPicture(r, "site_logo", "site_remove_logo")
	if err != nil {
		return err
	}
	form := web.Posted(r)
	return h.siteChanged(r, h.Publisher.Save(r.ctx, r.actor, store.SiteSettings{
		Name: form["site_name"], Contact: form["site_contact"], Privacy: form["site_privacy"],
		ICP: form["site_icp"], Police: form["site_police"],
	}, logo))
}

// SaveRootFile adds a domain-verification file.
func (h Handlers) SaveRootFile(r Request) error {
	return h.siteChanged(r, h.Publisher.SaveRootFile(r.ctx, r.actor, r.FormValue("root_file_name"), r.FormValue("root_file_content")))
}

// DeleteRootFile removes a domain-verification file.
func (h Handlers) DeleteRootFile(r Request) error {
	return h.siteChanged(r, h.Publisher.DeleteRootFile(r.ctx, r.actor, r.FormValue("name")))
}

func (h Handlers) siteChanged(r Request, err error) error {
	if err != nil {
		return h.showSite(r, err)
	}
	return r.done("/admin/site", "saved")
}
