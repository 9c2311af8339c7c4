package handlers

import "daka/handlers/staff"

func addStatisticsRoutes(desk, campaign staffRouter, h staff.Handlers) {
}
