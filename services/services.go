// Package services opens an installation and wires its use cases together.
package services

import (
	"cmp"
	"context"
	"errors"
	"time"

	"daka/services/accounts"
	"daka/services/audit"
	"daka/services/backup"
	"daka/services/board"
	"daka/services/bulletin"
	"daka/services/campaigns"
	"daka/services/checkins"
	"daka/services/classes"
	"daka/services/copying"
	"daka/services/demo"
	"daka/services/disputes"
	"daka/services/goals"
	"daka/services/imports"
	"daka/services/launch"
	"daka/services/ledger"
	"daka/services/lock"
	"daka/services/mailer"
	"daka/services/mending"
	"daka/services/metrics"
	"daka/services/once"
	"daka/services/partners"
	"daka/services/publisher"
	"daka/services/rankings"
	"daka/services/readers"
	"daka/services/report"
	"daka/services/results"
	"daka/services/review"
	"daka/services/rewards"
	"daka/services/rosters"
	"daka/services/schools"
	"daka/services/secret"
	"daka/services/statistics"
	"daka/services/store"
	"daka/services/students"
	"daka/services/survey"
	"daka/services/tasks"
	"daka/services/throttle"
	"daka/services/webhooks"
)

// Config says where an installation keeps things.
type Config struct {
	DataDir     string
	DatabaseURL string   // PostgreSQL; empty for SQLite in DataDir
	RedisURL    string   // empty to keep boards in the process
	RedisCA     string   // a file of the certificates that Redis's TLS trusts; empty for the system's
	RedlockURLs []string // independent servers for the lock; none to use RedisURL
	Secret      string   // empty to use the file in DataDir
	Now         func() time.Time
	// BoardTimeout is how long a reader waits for Redis. Tests on a crowded machine need more than the default.
	BoardTimeout time.Duration
}

// boardTimeout leaves a page time to say that ranks are delayed, within a second.
const boardTimeout = 400 * time.Millisecond

// App holds the services of one process. It has no use case of its own.
type App struct {
	Now          func() time.Time
	DB           *store.DB
	Keys         *secret.Keys
	Installation store.Installation
	Boards       board.Store
	Locks        *lock.Locker
	Metrics      *metrics.Metrics

	Accounts     *accounts.Service
	Backups      *backup.Service
	BoardExports *rankings.Exporter
	Campaigns    *campaigns.Service
	Catalog      *campaigns.Catalog
	Checkins     *checkins.Service
	Demo         *demo.Service
	Editor       *campaigns.Editor
	Forms        *once.Service
	Imports      *imports.Service
	Keeper       *rankings.Keeper
	Rankings     *rankings.Reader
	Rewards      *rewards.Service
	Results      *results.Service
	Rosters      *rosters.Service
	Schools      *schools.Service
	Classes      *classes.Service
	Mending      *mending.Service
	Disputes     *disputes.Service
	Statistics   *statistics.Service
	Audit        *audit.Service
	Tasks        *tasks.Service
	Partners     *partners.Service
	Webhooks     *webhooks.Service
	Publisher    *publisher.Service
	Students     *students.Service
	Launching    *launch.Service
	Copying      *copying.Service
	Mailer       *mailer.Service
	Readers      *readers.Service
	Goals        *goals.Service
	Bulletins    *bulletin.Service
	Reports      *report.Service
	Review       *review.Service

	closers []func() error
}

// Open opens an installation, and creates it if it is new. It doesn't wait for Redis.
func Open(ctx context.Context, config Config) (*App, error) {
	app := &App{Now: config.Now}
	if err := app.open(ctx, config); err != nil {
		return nil, errors.Join(err, app.Close())
	}
	app.wire(config)
	return app, nil
}

func (a *App) open(ctx context.Context, config Config) (err error) {
	if a.DB, err = openDatabase(ctx, config); err != nil {
		return err
	}
	a.closers = append(a.closers, a.DB.Close)
	if a.Keys, a.Installation, err = identify(ctx, a.DB, config); err != nil {
		return err
	}
	if a.Backups, err = newBackups(a.DB, a.Keys, a.Installation, config); err != nil {
		return err
	}
	a.DB.KeepNotes(a.Now, a.Backups.WriteNotes)
	if err := a.Backups.CatchUp(ctx); err != nil {
		return err
	}
	if err := a.openBoards(config); err != nil {
		return err
	}
	a.Catalog, err = campaigns.LoadCatalog(ctx, a.DB, a.Now)
	return err
}

func (a *App) wire(config Config) {
	db, keys, catalog, now := a.DB, a.Keys, a.Catalog, a.Now
	counter := throttle.Counter{DB: db, Keys: keys, Now: now}
	queue := ledger.NewQueue(db, now)

	a.Forms = &once.Service{DB: db, Keys: keys, Now: now}
	a.Imports = &imports.Service{DB: db, Now: now}
	a.Editor = &campaigns.Editor{Catalog: catalog, Imports: a.Imports, Now: now}
	a.Rankings = rankings.NewReader(db, a.Boards, catalog, now, cmp.Or(config.BoardTimeout, boardTimeout))
	a.Metrics = metrics.New(db, catalog, a.Rankings, now)
	a.Keeper = &rankings.Keeper{DB: db, Boards: a.Boards, Locks: a.Locks, Catalog: catalog, Reader: a.Rankings, Now: now}
	a.BoardExports = &rankings.Exporter{DB: db, Imports: a.Imports, Now: now}
	a.Accounts = &accounts.Service{DB: db, Keys: keys, Throttle: counter, Now: now}
	a.Campaigns = &campaigns.Service{DB: db, Catalog: catalog, Editor: a.Editor, Now: now, Compare: rankings.Compare}
	a.Tasks = &tasks.Service{DB: db, Keys: keys, Catalog: catalog, Editor: a.Editor, Queue: queue, Now: now}
	a.Goals = goals.New(db, now)
	a.Checkins = &checkins.Service{DB: db, Keys: keys, Queue: queue, Imports: a.Imports, Tasks: a.Tasks, Editor: a.Editor, Now: now}
	a.Rewards = &rewards.Service{DB: db, Keys: keys, Imports: a.Imports, Now: now}
	a.Rosters = &rosters.Service{DB: db, Keys: keys, Imports: a.Imports, Editor: a.Editor, Now: now}
	a.Students = &students.Service{
		DB: db, Keys: keys, Catalog: catalog, Imports: a.Imports, Rankings: a.Rankings, Goals: a.Goals, Tasks: a.Tasks,
		Throttle: counter, Now: now,
	}
	surveys := &survey.Service{DB: db, Imports: a.Imports, Now: now}
	a.Reports = &report.Service{Service: surveys, Catalog: catalog}
	a.Review = &review.Service{Service: surveys, Catalog: catalog, Editor: a.Editor}
	a.Bulletins = &bulletin.Service{Rankings: a.Rankings, Goals: a.Goals, Tasks: a.Tasks}
	a.Results = &results.Service{
		DB: db, Keys: keys, Catalog: catalog, Imports: a.Imports, Rankings: a.Rankings, Review: a.Review, Reports: a.Reports,
		Tasks: a.Tasks, Editor: a.Editor, Now: now,
	}
	a.Schools = &schools.Service{DB: db, Keys: keys, Catalog: catalog, Imports: a.Imports, Editor: a.Editor, Now: now}
	a.Mending = &mending.Service{DB: db, Editor: a.Editor, Now: now}
	a.Classes = &classes.Service{DB: db, Keys: keys, Catalog: catalog, Editor: a.Editor, Now: now}
	a.Disputes = &disputes.Service{DB: db, Keys: keys, Catalog: catalog, Editor: a.Editor, Now: now}
	a.Statistics = &statistics.Service{DB: db, Rankings: a.Rankings, Imports: a.Imports, Now: now}
	a.Audit = &audit.Service{DB: db, Keys: keys}
	a.Partners = &partners.Service{DB: db, Keys: keys, Rankings: a.Rankings, Statistics: a.Statistics, Now: now}
	a.Webhooks = &webhooks.Service{DB: db, Keys: keys, Bulletins: a.Bulletins, Editor: a.Editor, Now: now}
	a.Publisher = &publisher.Service{DB: db, Catalog: catalog, Now: now}
	a.Launching = &launch.Service{DB: db, Accounts: a.Accounts, Catalog: catalog, Imports: a.Imports, Editor: a.Editor, Now: now}
	a.Copying = &copying.Service{DB: db, Catalog: catalog, Imports: a.Imports, Now: now}
	a.Mailer = &mailer.Service{DB: db, Accounts: a.Accounts, Catalog: catalog, Now: now}
	a.Readers = &readers.Service{DB: db, Keys: keys, Now: now}
	a.Demo = &demo.Service{DB: db, Keys: keys, Campaigns: a.Campaigns, Imports: a.Imports, Rewards: a.Rewards, Tasks: a.Tasks, Now: now}
}

// DatabaseName says which database holds the ledger.
func (a *App) DatabaseName() string { return a.DB.Name() }

// Ping reports whether that answers.
func (a *App) Ping(ctx context.Context) error {
	_, err := a.DB.Installation(ctx)
	return err
}

// Close closes every connection.
func (a *App) Close() error {
	var failures []error
	for _, closer := range a.closers {
		failures = append(failures, closer())
	}
	return errors.Join(failures...)
}
