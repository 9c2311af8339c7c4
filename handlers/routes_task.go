package handlers

import (
	"daka/handlers/staff"
	"daka/handlers/web"
)

func addTaskRoutes(root router, s *web.Site, desk staffRouter, h staff.Handlers) {
}
