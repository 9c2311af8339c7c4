package handlers

import (
	"github.com/labstack/echo/v4"

	"daka/handlers/api"
	"daka/handlers/site"
	"daka/handlers/staff"
	"daka/handlers/web"
	"daka/jobs"
)

const formBytes = 64 << 10

func addRoutes(e *echo.Echo, scheduler *jobs.Scheduler, s *web.Site) {
	root := router{echo: e}
	root.get("/healthz", healthy)
	root.get("/readyz", ready(s.DB))
	root.get("/static/:name", staticFiles())
	root.get("/static/accent/:name", accentStylesheet)

	addSiteRoutes(root, site.Handlers{Site: s})
	addAPIRoutes(root.under("/api/v1"), api.Handlers{Site: s})
	addStaffRoutes(root.under("/admin", web.RememberLanguage), staff.Handlers{Site: s, Jobs: scheduler})
}

func addSiteRoutes(root router, h site.Handlers) {
	root.under("/embed/:slug", web.Framable, h.WithCampaign).get("/:board/:period", h.Embed)

	pages := root.under("", web.RememberLanguage, web.ParseForm(formBytes))
	pages.get("/", h.Home)
	pages.get("/signin", h.SignInForm)
	pages.post("/signin", h.SignIn)
	pages.post("/signout", h.SignOut)

	campaign := pages.under("/c/:slug", h.WithCampaign)
	campaign.get("", h.Front)
	campaign.get("/rules", h.Rules)
	campaign.get("/boards/:board/:period", h.BoardPage)
	campaign.get("/consent", h.SignedIn(h.ConsentForm))
	campaign.post("/consent", h.SignedIn(h.Consent))
	campaign.post("/signout-everywhere", h.SignedIn(h.SignOutEverywhere))
	campaign.get("/me", h.Consenting(h.Me))
	campaign.post("/checkin", h.Consenting(h.CheckIn))
	addFamilyRoutes(pages, campaign, h)
}

func addAPIRoutes(v1 router, h api.Handlers) {
	campaign := v1.under("/campaigns/:slug", h.WithCampaign)
	campaign.get("/boards/:board/:period", h.PublicBoard)
	campaign.get("/me/rank", h.OwnRank)
}

func addStaffRoutes(admin router, h staff.Handlers) {
	open := admin.under("", web.ParseForm(formBytes))
	open.get("/signin", h.SignInForm)
	open.post("/signin", h.SignIn)
	open.get("/link/:token", h.LinkForm)
	open.post("/link/:token", h.RedeemLink)

	desk := staffRouter{admin, h, formBytes}
	desk.get("", h.Home)
	desk.post("/signout", h.SignOut)
	desk.get("/status", h.Status)
	desk.get("/new-campaign", h.NewCampaignForm)
	desk.get("/campaigns", h.Home)
	desk.post("/campaigns", h.CreateCampaign)

	campaign := desk.under("/campaigns/:slug")
	campaign.get("", h.Overview)
	campaign.get("/settings", h.SettingsForm)
	campaign.post("/settings", h.SaveSettings)
	campaign.post("/rebuild", h.Rebuild)
	addRosterRoutes(desk, campaign, h)
	addPeopleRoutes(desk, campaign, h)
	addClassesRoutes(desk, campaign, h)
	addDisputesRoutes(desk, campaign, h)
	addStatisticsRoutes(desk, campaign, h)
}
