package handlers

import "daka/handlers/staff"

func addPeopleRoutes(desk, campaign staffRouter, h staff.Handlers) {
}
