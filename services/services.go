// Package services opens an installation and wires its use cases together.
package services

import (
	"cmp"
	"context"
	"errors"
	"net/netip"
	"time"

	"daka/services/activity/checkins"
	"daka/services/activity/rewards"
	"daka/services/activity/tasks"
	"daka/services/boards/goals"
	"daka/services/boards/rankings"
	"daka/services/boards/statistics"
	"daka/services/core/bulk"
	"daka/services/core/campaigns"
	"daka/services/core/idempotency"
	"daka/services/core/ledger"
	"daka/services/core/precompute"
	"daka/services/core/ratelimit"
	"daka/services/domain/model"
	"daka/services/family/students"
	"daka/services/ops/backup"
	"daka/services/ops/demo"
	"daka/services/ops/metrics"
	"daka/services/ops/sitesettings"
	"daka/services/outcome/bulletin"
	"daka/services/outcome/report"
	"daka/services/outcome/results"
	"daka/services/outcome/review"
	"daka/services/partner/partners"
	"daka/services/partner/readers"
	"daka/services/partner/webhooks"
	"daka/services/platform/lock"
	"daka/services/platform/secret"
	"daka/services/school/checkinfile"
	"daka/services/school/classes"
	"daka/services/school/onboarding"
	"daka/services/school/records"
	"daka/services/school/rollover"
	"daka/services/school/rosters"
	"daka/services/school/schools"
	"daka/services/staff/accounts"
	"daka/services/staff/audit"
	"daka/services/staff/mailer"
	"daka/services/storage/boardstore"
	"daka/services/storage/store"
)

// Config is the whole configuration of a process. Nothing is configured after Open.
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

	// Only daka serve sets the fields below. Without them, a process sends no mail and takes no scheduled backups.

	Mail            mailer.Config
	Backups         *backup.Plan
	WebhookNetworks []netip.Prefix // private networks that webhooks may call
	// BulletinTexts returns a bulletin's text in each language, for webhooks.
	BulletinTexts func(*model.Campaign, bulletin.Bulletin) map[string]string
}

// boardTimeout leaves a page time to say that ranks are delayed, within a second.
const boardTimeout = 400 * time.Millisecond

// App holds the services of one process. It has no use case of its own.
type App struct {
	Now          func() time.Time
	DB           *store.DB
	Keys         *secret.Keys
	Installation model.Installation
	Boards       boardstore.Store
	Locks        *lock.Locker
	Metrics      *metrics.Metrics

	Accounts     *accounts.Service
	Backups      *backup.Service
	BoardExports *rankings.Exporter
	Campaigns    *campaigns.Service
	Catalog      *campaigns.Catalog
	Checkins     *checkins.Service
	CheckinFiles *checkinfile.Service
	Demo         *demo.Service
	Editor       *campaigns.Editor
	Idempotency  *idempotency.Service
	Bulk         *bulk.Service
	BoardUpdater *rankings.Updater
	Rankings     *rankings.Reader
	Rewards      *rewards.Service
	Results      *results.Service
	Rosters      *rosters.Service
	Schools      *schools.Service
	Classes      *classes.Service
	Records      *records.Service
	Statistics   *statistics.Service
	Audit        *audit.Service
	Tasks        *tasks.Service
	Partners     *partners.Service
	Webhooks     *webhooks.Service
	SiteSettings *sitesettings.Service
	Students     *students.Service
	Onboarding   *onboarding.Service
	Rollover     *rollover.Service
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
	counter := ratelimit.Counter{DB: db, Keys: keys, Now: now}
	queue := ledger.NewQueue(db, now)

	a.Idempotency = &idempotency.Service{DB: db, Keys: keys, Now: now}
	a.Bulk = &bulk.Service{DB: db, Now: now}
	a.Editor = &campaigns.Editor{Catalog: catalog, Imports: a.Bulk, Now: now}
	a.Rankings = rankings.NewReader(db, a.Boards, catalog, now, cmp.Or(config.BoardTimeout, boardTimeout))
	a.Metrics = metrics.New(db, catalog, a.Rankings, now)
	a.BoardUpdater = &rankings.Updater{DB: db, Boards: a.Boards, Locks: a.Locks, Catalog: catalog, Reader: a.Rankings, Now: now}
	a.BoardExports = &rankings.Exporter{DB: db, Imports: a.Bulk, Now: now}
	a.Accounts = &accounts.Service{DB: db, Keys: keys, Throttle: counter, Now: now, Mails: config.Mail.Server != nil}
	a.Campaigns = &campaigns.Service{DB: db, Catalog: catalog, Editor: a.Editor, Now: now, Compare: rankings.Compare}
	a.Tasks = &tasks.Service{DB: db, Keys: keys, Catalog: catalog, Editor: a.Editor, Queue: queue, Now: now}
	a.Goals = goals.New(db, now)
	a.Checkins = &checkins.Service{DB: db, Queue: queue, Tasks: a.Tasks, Now: now}
	a.CheckinFiles = &checkinfile.Service{DB: db, Keys: keys, Editor: a.Editor, Imports: a.Bulk, Now: now}
	a.Rewards = &rewards.Service{DB: db, Keys: keys, Imports: a.Bulk, Editor: a.Editor, Now: now}
	a.Rosters = &rosters.Service{DB: db, Keys: keys, Imports: a.Bulk, Editor: a.Editor, Now: now}
	a.Students = &students.Service{
		DB: db, Keys: keys, Catalog: catalog, Imports: a.Bulk, Rankings: a.Rankings, Goals: a.Goals, Tasks: a.Tasks,
		Throttle: counter, Now: now,
	}
	surveys := &precompute.Service{DB: db, Imports: a.Bulk, Now: now}
	a.Reports = &report.Service{Service: surveys, Catalog: catalog}
	a.Review = &review.Service{Service: surveys, Catalog: catalog, Editor: a.Editor}
	a.Bulletins = &bulletin.Service{Rankings: a.Rankings, Goals: a.Goals, Tasks: a.Tasks, Words: config.BulletinTexts}
	a.Results = &results.Service{
		DB: db, Keys: keys, Catalog: catalog, Imports: a.Bulk, Rankings: a.Rankings, Review: a.Review, Reports: a.Reports,
		Tasks: a.Tasks, Editor: a.Editor, Now: now,
	}
	a.Schools = &schools.Service{DB: db, Keys: keys, Catalog: catalog, Imports: a.Bulk, Editor: a.Editor, Now: now}
	a.Records = &records.Service{DB: db, Keys: keys, Editor: a.Editor, Now: now}
	a.Classes = &classes.Service{DB: db, Keys: keys, Editor: a.Editor, Records: a.Records, Now: now}
	a.Statistics = &statistics.Service{DB: db, Rankings: a.Rankings, Imports: a.Bulk, Now: now}
	a.Audit = &audit.Service{DB: db, Keys: keys}
	a.Partners = &partners.Service{DB: db, Keys: keys, Rankings: a.Rankings, Statistics: a.Statistics, Now: now}
	a.Webhooks = &webhooks.Service{
		DB: db, Keys: keys, Bulletins: a.Bulletins, Editor: a.Editor, Now: now, AllowedNetworks: config.WebhookNetworks,
	}
	a.SiteSettings = &sitesettings.Service{DB: db, Catalog: catalog, Now: now}
	a.Onboarding = &onboarding.Service{DB: db, Accounts: a.Accounts, Imports: a.Bulk, Editor: a.Editor, Now: now}
	a.Rollover = &rollover.Service{DB: db, Catalog: catalog, Imports: a.Bulk, Now: now}
	a.Mailer = &mailer.Service{DB: db, Accounts: a.Accounts, Catalog: catalog, Now: now, Config: config.Mail}
	a.Readers = &readers.Service{DB: db, Keys: keys, Now: now}
	a.Demo = &demo.Service{DB: db, Keys: keys, Campaigns: a.Campaigns, Imports: a.Bulk, Rewards: a.Rewards, Tasks: a.Tasks, Now: now}
}

// DatabaseName says which database holds the ledger.
func (a *App) DatabaseName() string { return a.DB.Name() }

// Ping reports whether that answers.
func (a *App) Ping(ctx context.Context) error {
	_, err := a.DB.Installation(ctx)
	return err
}

// IsOutage reports whether an error means that the database can't be reached or written just now.
func IsOutage(err error) bool { return store.IsOutage(err) }

// Close closes every connection.
func (a *App) Close() error {
	var failures []error
	for _, closer := range a.closers {
		failures = append(failures, closer())
	}
	return errors.Join(failures...)
}
