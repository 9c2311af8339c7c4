package handlers

import (
	"daka/handlers/site"
	"daka/handlers/staff"
	"daka/handlers/web"
)

func addPublisherRoutes(root router, s *web.Site, desk staffRouter, h staff.Handlers) {
	public := site.Handlers{Site: s}
	root.echo.Use(s.Attach, public.RootFiles)
	root.get("/logo", public.Logo)
	root.under("", web.RememberLanguage).get("/privacy", public.Privacy)

	desk.formBytes = 2 << 20
	desk.get("/site", h.SiteForm)
	desk.post("/site", h.SaveSite)
	desk.post("/site/files", h.SaveRootFile)
	desk.post("/site/files/delete", h.DeleteRootFile)
}
