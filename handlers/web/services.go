package web

import (
	"time"

	"daka/services"
	"daka/services/activity/rewards"
	"daka/services/boards/rankings"
	"daka/services/core/campaigns"
	"daka/services/core/idempotency"
	"daka/services/family/students"
	"daka/services/outcome/bulletin"
	"daka/services/partner/wechat"
	"daka/services/staff/accounts"
	"daka/services/staff/mailer"
)

// Services are the use cases that every area of the site needs.
type Services struct {
	Accounts    *accounts.Service
	Bulletins   *bulletin.Service
	Catalog     *campaigns.Catalog
	Idempotency *idempotency.Service
	Mailer      *mailer.Service
	Now         func() time.Time
	Rankings    *rankings.Reader
	Rewards     *rewards.Service
	Students    *students.Service
	WeChat      *wechat.Service
}

// ServicesOf picks the Services from an App.
func ServicesOf(app *services.App) Services {
	return Services{
		Accounts:    app.Accounts,
		Bulletins:   app.Bulletins,
		Catalog:     app.Catalog,
		Idempotency: app.Idempotency,
		Mailer:      app.Mailer,
		Now:         app.Now,
		Rankings:    app.Rankings,
		Rewards:     app.Rewards,
		Students:    app.Students,
		WeChat:      app.WeChat,
	}
}
