package handlers

import "daka/handlers/site"

func addFamilyRoutes(pages, campaign router, h site.Handlers) {
}
