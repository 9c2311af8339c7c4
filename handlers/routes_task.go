package handlers

import (
	"daka/handlers/site"
	"daka/handlers/staff"
	"daka/handlers/web"
)

const taskFileBytes = 5 << 20

func addTaskRoutes(root router, s *web.Site, desk staffRouter, h staff.Handlers) {
	student := site.Handlers{Site: s}
	pages := root.under("", web.RememberLanguage, web.ParseForm(formBytes)).under("/c/:slug", student.WithCampaign)
	pages.get("/task", student.Consenting(student.Task))
	pages.post("/task", student.Consenting(student.AttemptTask))

	campaign := desk.under("/campaigns/:slug")
	campaign.get("/tasks", h.TaskList)
	campaign.get("/tasks/export", h.ExportTasks)
	campaign.get("/tasks/:day", h.TaskForm)
	campaign.post("/tasks/:day", h.SaveTask)
	campaign.post("/tasks/:day/remove", h.RemoveTask)

	uploads := campaign
	uploads.formBytes += taskFileBytes
	uploads.post("/tasks", h.ImportTasks)
}
