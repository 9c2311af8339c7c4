package api

import (
	"daka/services"
	"daka/services/partner/partners"
	"daka/services/partner/readers"
)

// Services are the use cases that these handlers need beside web.Services.
type Services struct {
	Partners *partners.Service
	Readers  *readers.Service
}

// ServicesOf picks the Services from an App.
func ServicesOf(app *services.App) Services {
	return Services{
		Partners: app.Partners,
		Readers:  app.Readers,
	}
}
