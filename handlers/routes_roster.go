package handlers

import "daka/handlers/staff"

func addRosterRoutes(desk, campaign staffRouter, h staff.Handlers) {
}
