package handlers

import "daka/handlers/staff"

func addDisputesRoutes(desk, campaign staffRouter, h staff.Handlers) {
}
