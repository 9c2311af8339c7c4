package api

import (
	"daka/services"
	"daka/services/outcome/bulletin"
	"daka/services/partner/partners"
	"daka/services/partner/readers"
)

// Services are the use cases that these handlers need beside web.Services.
type Services struct {
	Bulletins *bulletin.Service
	Partners  *partners.Service
	Readers   *readers.Service
}

// ServicesOf picks the Services from an App.
func ServicesOf(app *services.App) Services {
	return Services{
		Bulletins: app.Bulletins,
		Partners:  app.Partners,
		Readers:   app.Readers,
	}
}
