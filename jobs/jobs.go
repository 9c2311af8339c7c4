// Package jobs schedules the background work. Every job asks what is due, so a missed or
// repeated run does no harm.
package jobs

import (
	"context"
	"errors"
	"time"

	"daka/services"
	"daka/services/storage/store"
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
		{name: "refresh", where: everyServer, every: 500 * time.Millisecond, limit: brief, run: app.BoardUpdater.Refresh},
		{name: "roll_day", where: everyServer, every: 200 * time.Millisecond, limit: allAtOnce, run: app.BoardUpdater.RollDays},
		{name: "rebuild", where: everyServer, every: 500 * time.Millisecond, limit: allAtOnce, run: app.BoardUpdater.Repair},
		{name: "watch_boards", where: everyServer, every: 200 * time.Millisecond, limit: brief, run: app.Rankings.Watch},
		{name: "watch_settings", where: everyServer, every: 500 * time.Millisecond, limit: brief, run: app.Catalog.Reload},
		{name: "watch_sign_ins", where: everyServer, every: 200 * time.Millisecond, limit: brief, run: app.Students.WatchSignIns},
		{name: "checkpoint", where: everyServer, every: 500 * time.Millisecond, limit: lengthy, run: app.DB.CheckpointWAL},
		{name: "finish_purges", where: oneServer, every: 2 * time.Second, limit: allAtOnce, run: app.Results.FinishPurges},
		{name: "finish_imports", where: oneServer, every: 2 * time.Second, limit: lengthy, run: app.Bulk.Finish},
		{name: "remark_attempts", where: oneServer, every: 5 * time.Second, limit: lengthy, run: app.Tasks.FinishRegrade},
		{name: "send_webhooks", where: everyServer, every: time.Second, limit: lengthy, run: app.Webhooks.Deliver},
		{name: "send_mail", where: everyServer, every: time.Second, limit: lengthy, run: app.Mailer.Send},
		{name: "announce_days", where: oneServer, every: 10 * time.Second, limit: lengthy, run: app.Webhooks.CloseDays},
		{name: "announce_bulletins", where: oneServer, every: 10 * time.Second, limit: lengthy, run: app.Webhooks.PublishBulletins},
		{name: "prepare_reviews", where: oneServer, every: 2 * time.Second, limit: allAtOnce, run: app.Review.PrepareWanted},
		{name: "prepare_reports", where: oneServer, every: 2 * time.Second, limit: allAtOnce, run: app.Reports.PrepareWanted},
		{name: "back_up", where: everyServer, every: time.Minute, limit: allAtOnce, run: app.Backups.TakeDue},
		{name: "copy_notes", where: everyServer, every: 5 * time.Second, limit: lengthy, run: app.Backups.CopyNotes},
		{name: "sweep", where: oneServer, every: 10 * time.Minute, limit: lengthy, run: func(ctx context.Context) error {
			err := app.DB.Write(ctx, func(tx *store.Tx) error { return tx.Sweep(ctx, app.Now()) })
			return errors.Join(err, app.DB.EmptyLog(ctx))
		}},
	}
}
