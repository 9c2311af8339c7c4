// Package jobs schedules the background work; list says what runs and how often. Every job works out what is due, so a
// missed or repeated run does no harm.
package jobs

import (
	"context"
	"errors"
	"time"

	"daka/services"
	"daka/services/storage/store"
)

// runsOn says which servers run a job.
type runsOn bool

const (
	oneServer runsOn = true
	// Jobs on every server coordinate by themselves: board jobs lock one campaign at a time, webhooks and mails are leased,
	// backups lock their folder, and each server copies restore notes to its own folder.
	everyServer runsOn = false
)

// Time limits for one run of a job.
const (
	shortLimit = 20 * time.Second
	// resumableLimit is for work that the next run continues if it is cut off.
	resumableLimit = 10 * time.Minute
	// longLimit is for work that would have to start again, such as a rebuild or a backup.
	longLimit = 6 * time.Hour
)

type job struct {
	name  string
	where runsOn
	every time.Duration
	limit time.Duration // for one run; a run that hung would otherwise block all later ones
	run   func(context.Context) error
}

func list(app *services.App) []job {
	return []job{
		{name: "refresh", where: everyServer, every: 500 * time.Millisecond, limit: shortLimit, run: app.BoardUpdater.Refresh},
		{name: "roll_day", where: everyServer, every: 200 * time.Millisecond, limit: longLimit, run: app.BoardUpdater.RollDays},
		{name: "rebuild", where: everyServer, every: 500 * time.Millisecond, limit: longLimit, run: app.BoardUpdater.Repair},
		{name: "watch_boards", where: everyServer, every: 200 * time.Millisecond, limit: shortLimit, run: app.Rankings.Watch},
		{name: "watch_settings", where: everyServer, every: 500 * time.Millisecond, limit: shortLimit, run: app.Catalog.Reload},
		{name: "watch_sign_ins", where: everyServer, every: 200 * time.Millisecond, limit: shortLimit, run: app.Students.WatchSignIns},
		{name: "checkpoint", where: everyServer, every: 500 * time.Millisecond, limit: resumableLimit, run: app.DB.CheckpointWAL},
		{name: "finish_purges", where: oneServer, every: 2 * time.Second, limit: longLimit, run: app.Results.FinishPurges},
		{name: "finish_deletions", where: oneServer, every: 10 * time.Second, limit: resumableLimit, run: app.Campaigns.FinishDeletions},
		{name: "finish_imports", where: oneServer, every: 2 * time.Second, limit: resumableLimit, run: app.Bulk.Finish},
		{name: "remark_attempts", where: oneServer, every: 5 * time.Second, limit: resumableLimit, run: app.Tasks.FinishRegrade},
		{name: "index_questions", where: oneServer, every: 30 * time.Second, limit: resumableLimit, run: app.Tasks.IndexQuestions},
		{name: "send_webhooks", where: everyServer, every: time.Second, limit: resumableLimit, run: app.Webhooks.Deliver},
		{name: "send_mail", where: everyServer, every: time.Second, limit: resumableLimit, run: app.Mailer.Send},
		{name: "send_reminders", where: oneServer, every: 5 * time.Second, limit: resumableLimit, run: app.WeChat.Remind},
		{name: "announce_days", where: oneServer, every: 10 * time.Second, limit: resumableLimit, run: app.Webhooks.CloseDays},
		{name: "announce_bulletins", where: oneServer, every: 2 * time.Second, limit: resumableLimit, run: app.Bulletins.PublishDue},
		{name: "prepare_reviews", where: oneServer, every: 2 * time.Second, limit: longLimit, run: app.Review.PrepareWanted},
		{name: "prepare_reports", where: oneServer, every: 2 * time.Second, limit: longLimit, run: app.Reports.PrepareWanted},
		{name: "prepare_shares", where: oneServer, every: 2 * time.Second, limit: longLimit, run: app.Tasks.PrepareShares},
		{name: "back_up", where: everyServer, every: time.Minute, limit: longLimit, run: app.Backups.TakeDue},
		{name: "copy_notes", where: everyServer, every: 5 * time.Second, limit: resumableLimit, run: app.Backups.CopyNotes},
		{name: "sweep", where: oneServer, every: 10 * time.Minute, limit: resumableLimit, run: func(ctx context.Context) error {
			err := app.DB.Write(ctx, func(tx *store.Tx) error { return tx.Sweep(ctx, app.Now()) })
			return errors.Join(err, app.DB.TruncateWAL(ctx))
		}},
	}
}
