package handlers

import (
	"daka/handlers/site"
	"daka/handlers/staff"
	"daka/handlers/web"
)

func addEmbedRoutes(root router, s *web.Site, desk staffRouter, h staff.Handlers) {
	public := site.Handlers{Site: s}
	root.under("/embed/:slug", web.Framable, s.WithCampaign).get("/:board/:period", public.Embed)
	root.get("/oembed", public.OEmbed)

	campaign := desk.under("/campaigns/:slug")
	campaign.get("/embed", h.EmbedBuilder)
	campaign.post("/embed/origins", h.SaveFrameOrigins)
}
