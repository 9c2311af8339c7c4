package handlers

import "daka/handlers/staff"

func addClassesRoutes(desk, campaign staffRouter, h staff.Handlers) {
}
