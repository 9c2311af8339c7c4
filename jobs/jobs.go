// Package jobs schedules the background work. Every job asks what is due, so a missed or
// repeated run does no harm.
package jobs

import (
	"context"
	"time"

	"daka/services"
	"daka/services/store"
)

type job struct {
	name  string
	every time.Duration
	run   func(context.Context) error
}

func list(app *services.App) []job {
	return []job{
		{"refresh", 500 * time.Millisecond, app.Keeper.Refresh},
		{"roll_day", time.Second, app.Keeper.RollDays},
		{"rebuild", 500 * time.Millisecond, app.Keeper.Repair},
		{"watch_boards", 200 * time.Millisecond, app.Rankings.Watch},
		{"watch_settings", 500 * time.Millisecond, app.Catalog.Reload},
		{"finish_purges", 2 * time.Second, app.Results.FinishPurges},
		{"finish_imports", 2 * time.Second, app.Imports.Finish},
		{"send_webhooks", time.Second, app.Webhooks.Deliver},
		{"announce_days", 10 * time.Second, app.Webhooks.CloseDays},
		{"sweep", 10 * time.Minute, func(ctx context.Context) error {
			return app.DB.Write(ctx, func(tx *store.Tx) error { return tx.Sweep(ctx, app.Now()) })
		}},
	}
}
