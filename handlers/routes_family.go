package handlers

import "daka/handlers/site"

func addFamilyRoutes(pages, campaign router, h site.Handlers) {
	pages.echo.Pre(h.LeaveFailedScans)
	pages.get("/s/:code", h.Scan)
	pages.get("/signin/confirm", h.ConfirmForm)
	pages.post("/signin/confirm", h.Confirm)
	pages.get("/deleted", h.Deleted)

	campaign.get("/join/:school/:token", h.JoinForm)
	campaign.post("/join/:school/:token", h.Join)
	campaign.post("/make-up", h.Consenting(h.MakeUp))
	campaign.get("/me/code", h.SignedIn(h.KeepCode))
	campaign.get("/me/data", h.SignedIn(h.Guardian))
	campaign.get("/me/data.json", h.SignedIn(h.DownloadRecord))
	campaign.post("/me/public-name", h.Consenting(h.SetPublicName))
	campaign.get("/me/delete", h.SignedIn(h.DeleteForm))
	campaign.post("/me/delete", h.SignedIn(h.Delete))
}
