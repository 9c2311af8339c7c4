// Package jobs schedules the background work. Every job asks what is due, so a missed or
// repeated run does no harm.
package jobs

import (
	"context"
	"errors"
	"time"

	"daka/services"
	"daka/services/store"
)

// place says which servers run a job.
type place bool

const (
	oneServer place = true
	// The boards' jobs lock one campaign at a time themselves, webhooks and mails are leased,
	// backups lock their folder, and each server keeps notes in its own.
	everyServer place = false
)

const (
	brief = 20 * time.Second
	// Work that is cut off after lengthy goes on with the next run. A rebuild or a backup must begin again.
	lengthy   = 10 * time.Minute
	allAtOnce = 6 * time.Hour
)

type job struct {
	name  string
	where place
	every time.Duration
	limit time.Duration // of one run, which would otherwise block all later ones if it hung
	run   func(context.Context) error
}

func list(app *services.App) []job {
	return []job{
		{"refresh", everyServer, 500 * time.Millisecond, brief, app.Keeper.Refresh},
		{"roll_day", everyServer, 200 * time.Millisecond, allAtOnce, app.Keeper.RollDays},
		{"rebuild", everyServer, 500 * time.Millisecond, allAtOnce, app.Keeper.Repair},
		{"watch_boards", everyServer, 200 * time.Millisecond, brief, app.Rankings.Watch},
		{"watch_settings", everyServer, 500 * time.Millisecond, brief, app.Catalog.Reload},
		{"watch_sign_ins", everyServer, 200 * time.Millisecond, brief, app.Students.WatchSignIns},
		{"checkpoint", everyServer, 500 * time.Millisecond, lengthy, app.DB.Checkpoint},
		{"finish_purges", oneServer, 2 * time.Second, allAtOnce, app.Results.FinishPurges},
		{"finish_imports", oneServer, 2 * time.Second, lengthy, app.Imports.Finish},
		{"remark_attempts", oneServer, 5 * time.Second, lengthy, app.Tasks.FinishRemarking},
		{"send_webhooks", everyServer, time.Second, lengthy, app.Webhooks.Deliver},
		{"send_mail", everyServer, time.Second, lengthy, app.Mailer.Send},
		{"announce_days", oneServer, 10 * time.Second, lengthy, app.Webhooks.CloseDays},
		{"announce_bulletins", oneServer, 10 * time.Second, lengthy, app.Webhooks.PublishBulletins},
		{"prepare_reviews", oneServer, 2 * time.Second, allAtOnce, app.Review.PrepareWanted},
		{"prepare_reports", oneServer, 2 * time.Second, allAtOnce, app.Reports.PrepareWanted},
		{"back_up", everyServer, time.Minute, allAtOnce, app.Backups.TakeDue},
		{"copy_notes", everyServer, 5 * time.Second, lengthy, app.Backups.CopyNotes},
		{"sweep", oneServer, 10 * time.Minute, lengthy, func(ctx context.Context) error {
			err := app.DB.Write(ctx, func(tx *store.Tx) error { return tx.Sweep(ctx, app.Now()) })
			return errors.Join(err, app.DB.EmptyLog(ctx))
		}},
	}
}
