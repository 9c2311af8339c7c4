package staff

import (
	"daka/services"
	"daka/services/activity/notices"
	"daka/services/activity/tasks"
	"daka/services/boards/goals"
	"daka/services/boards/rankings"
	"daka/services/boards/statistics"
	"daka/services/core/campaigns"
	"daka/services/family/joinrequests"
	"daka/services/family/rehearsal"
	"daka/services/ops/backup"
	"daka/services/ops/sitesettings"
	"daka/services/outcome/report"
	"daka/services/outcome/results"
	"daka/services/outcome/review"
	"daka/services/outcome/today"
	"daka/services/partner/partners"
	"daka/services/partner/webhooks"
	"daka/services/school/checkinfile"
	"daka/services/school/classes"
	"daka/services/school/daygrants"
	"daka/services/school/onboarding"
	"daka/services/school/records"
	"daka/services/school/rollover"
	"daka/services/school/rosters"
	"daka/services/school/schools"
	"daka/services/staff/audit"
)

// Services are the use cases that these handlers need beside web.Services.
type Services struct {
	DatabaseName, BoardStoreName string // for the status page

	Audit        *audit.Service
	Backups      *backup.Service
	BoardExports *rankings.Exporter
	BoardUpdater *rankings.Updater
	Campaigns    *campaigns.Service
	CheckinFiles *checkinfile.Service
	Classes      *classes.Service
	DayGrants    *daygrants.Service
	Goals        *goals.Service
	JoinRequests *joinrequests.Service
	Notices      *notices.Service
	Onboarding   *onboarding.Service
	Partners     *partners.Service
	Records      *records.Service
	Reports      *report.Service
	Results      *results.Service
	Review       *review.Service
	Rehearsals   *rehearsal.Service
	Rollover     *rollover.Service
	Rosters      *rosters.Service
	Schools      *schools.Service
	SiteSettings *sitesettings.Service
	Statistics   *statistics.Service
	Tasks        *tasks.Service
	Today        *today.Service
	Webhooks     *webhooks.Service
}

// ServicesOf picks the Services from an App.
func ServicesOf(app *services.App) Services {
	return Services{
		DatabaseName:   app.DB.Name(),
		BoardStoreName: app.Boards.Name(),
		Audit:          app.Audit,
		Backups:        app.Backups,
		BoardExports:   app.BoardExports,
		BoardUpdater:   app.BoardUpdater,
		Campaigns:      app.Campaigns,
		CheckinFiles:   app.CheckinFiles,
		Classes:        app.Classes,
		DayGrants:      app.DayGrants,
		Goals:          app.Goals,
		JoinRequests:   app.JoinRequests,
		Notices:        app.Notices,
		Onboarding:     app.Onboarding,
		Partners:       app.Partners,
		Records:        app.Records,
		Reports:        app.Reports,
		Results:        app.Results,
		Review:         app.Review,
		Rehearsals:     app.Rehearsals,
		Rollover:       app.Rollover,
		Rosters:        app.Rosters,
		Schools:        app.Schools,
		SiteSettings:   app.SiteSettings,
		Statistics:     app.Statistics,
		Tasks:          app.Tasks,
		Today:          app.Today,
		Webhooks:       app.Webhooks,
	}
}
