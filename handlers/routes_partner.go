package handlers

import (
	"daka/handlers/staff"
	"daka/handlers/web"
)

func addPartnerRoutes(root router, s *web.Site, desk staffRouter, h staff.Handlers) {
}
