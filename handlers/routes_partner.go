package handlers

import (
	"daka/handlers/api"
	"daka/handlers/staff"
	"daka/handlers/web"
)

func addPartnerRoutes(root router, s *web.Site, desk staffRouter, h staff.Handlers) {
	root.echo.Pre(api.ShareReads)
	root.get("/api/v1/openapi.json", api.OpenAPI())

	partner := api.Handlers{Site: s}
	campaign := root.under("/api/v1/campaigns/:slug", s.WithCampaign)
	campaign.post("/checkins", partner.Keyed(partner.PostCheckins))
	campaign.get("/students/rank", partner.Keyed(partner.StudentRank))
	campaign.get("/daily-counts", partner.Keyed(partner.DailyCounts))

	keys := desk.under("/campaigns/:slug/keys")
	keys.get("", h.PartnerKeys)
	keys.post("", h.CreatePartnerKey)
	keys.post("/:key/revoke", h.RevokePartnerKey)
}
