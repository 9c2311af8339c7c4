package site

import (
	"daka/services"
	"daka/services/activity/checkins"
	"daka/services/activity/notices"
	"daka/services/activity/tasks"
	"daka/services/boards/goals"
	"daka/services/core/campaigns"
	"daka/services/family/joinrequests"
	"daka/services/ops/sitesettings"
	"daka/services/outcome/results"
	"daka/services/partner/readers"
)

// Services are the use cases that these handlers need beside web.Services.
type Services struct {
	Campaigns    *campaigns.Service
	Checkins     *checkins.Service
	Goals        *goals.Service
	JoinRequests *joinrequests.Service
	Notices      *notices.Service
	Readers      *readers.Service
	Results      *results.Service
	SiteSettings *sitesettings.Service
	Tasks        *tasks.Service
}

// ServicesOf picks the Services from an App.
func ServicesOf(app *services.App) Services {
	return Services{
		Campaigns:    app.Campaigns,
		Checkins:     app.Checkins,
		Goals:        app.Goals,
		JoinRequests: app.JoinRequests,
		Notices:      app.Notices,
		Readers:      app.Readers,
		Results:      app.Results,
		SiteSettings: app.SiteSettings,
		Tasks:        app.Tasks,
	}
}
