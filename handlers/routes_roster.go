package handlers

import (
	"daka/handlers/staff"
	"daka/services/sheet"
)

func addRosterRoutes(_, campaign staffRouter, h staff.Handlers) {
	campaign.get("/roster", h.RosterForm)
	campaign.get("/roster/template", h.RosterTemplate)
	campaign.get("/roster/export", h.ExportRoster)
	campaign.post("/roster/preview", h.PreviewRoster)
	campaign.post("/roster/apply", h.ApplyRoster)

	uploads := campaign
	uploads.formBytes += sheet.MaxBytes
	uploads.post("/roster", h.UploadRoster)
}
