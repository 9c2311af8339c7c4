// Package services opens an installation and wires its services together. App lists them by group, and Open builds it.
package services

import (
	"cmp"
	"context"
	"errors"
	"net/netip"
	"time"

	"daka/services/activity/checkins"
	"daka/services/activity/notices"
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
	"daka/services/family/joinrequests"
	"daka/services/family/rehearsal"
	"daka/services/family/students"
	"daka/services/ops/backup"
	"daka/services/ops/demo"
	"daka/services/ops/metrics"
	"daka/services/ops/sitesettings"
	"daka/services/outcome/bulletin"
	"daka/services/outcome/report"
	"daka/services/outcome/results"
	"daka/services/outcome/review"
	"daka/services/outcome/today"
	"daka/services/partner/partners"
	"daka/services/partner/readers"
	"daka/services/partner/webhooks"
	"daka/services/partner/wechat"
	"daka/services/platform/lock"
	"daka/services/platform/secret"
	"daka/services/school/checkinfile"
	"daka/services/school/classes"
	"daka/services/school/daygrants"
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

	// Only daka serve sets the fields below. Without them, a process sends no mail, never calls WeChat, and takes no scheduled backups.

	Mail            mailer.Config
	WeChat          wechat.Config
	Backups         *backup.Plan
	WebhookNetworks []netip.Prefix // private networks that webhooks may call
	// BulletinTexts returns a bulletin's text in each language, for webhooks.
	BulletinTexts func(*model.Campaign, bulletin.Bulletin) map[string]string
}

// boardTimeout leaves a page time to say that ranks are delayed, within a second.
const boardTimeout = 400 * time.Millisecond

// App holds the services of one process, by group. A group imports only the groups above it.
type App struct {
	// platform and storage
	Now          func() time.Time
	Keys         *secret.Keys
	Locks        *lock.Locker
	DB           *store.DB
	Boards       boardstore.Store
	Installation model.Installation

	// core
	Catalog     *campaigns.Catalog
	Editor      *campaigns.Editor
	Campaigns   *campaigns.Service
	Bulk        *bulk.Service
	Idempotency *idempotency.Service

	// boards
	Rankings     *rankings.Reader
	BoardUpdater *rankings.Updater
	BoardExports *rankings.Exporter
	Goals        *goals.Service
	Statistics   *statistics.Service

	// activity
	Tasks    *tasks.Service
	Checkins *checkins.Service
	Rewards  *rewards.Service
	Notices  *notices.Service

	// staff
	Accounts *accounts.Service
	Mailer   *mailer.Service
	Audit    *audit.Service

	// school
	Schools      *schools.Service
	Rosters      *rosters.Service
	Records      *records.Service
	Classes      *classes.Service
	CheckinFiles *checkinfile.Service
	DayGrants    *daygrants.Service
	Onboarding   *onboarding.Service
	Rollover     *rollover.Service

	// outcome
	Bulletins *bulletin.Service
	Reports   *report.Service
	Review    *review.Service
	Results   *results.Service
	Today     *today.Service

	// partner
	Partners *partners.Service
	Readers  *readers.Service
	Webhooks *webhooks.Service
	WeChat   *wechat.Service

	// family
	Students     *students.Service
	JoinRequests *joinrequests.Service
	Rehearsals   *rehearsal.Service

	// ops
	Backups      *backup.Service
	Metrics      *metrics.Metrics
	SiteSettings *sitesettings.Service
	Demo         *demo.Service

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

// open connects to the stores, and loads what the services are built from.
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
	a.DB.EnableRestoreNotes(a.Now, a.Backups.WriteNotes)
	if err := a.Backups.CatchUp(ctx); err != nil {
		return err
	}
	if err := a.openBoards(config); err != nil {
		return err
	}
	a.Catalog, err = campaigns.LoadCatalog(ctx, a.DB, a.Now)
	return err
}

// wire builds the services that need no I/O to start, group by group.
func (a *App) wire(config Config) {
	db, keys, catalog, now := a.DB, a.Keys, a.Catalog, a.Now

	// core
	a.Bulk = &bulk.Service{DB: db, Now: now}
	a.Editor = &campaigns.Editor{Catalog: catalog, Bulk: a.Bulk, Now: now}
	a.Campaigns = &campaigns.Service{DB: db, Catalog: catalog, Editor: a.Editor, Now: now, Compare: rankings.Compare}
	a.Idempotency = &idempotency.Service{DB: db, Keys: keys, Now: now}
	ledgerQueue := ledger.NewQueue(db, now)
	rateLimits := ratelimit.Counter{DB: db, Keys: keys, Now: now}
	precomputer := &precompute.Service{DB: db, Bulk: a.Bulk, Now: now}

	// boards
	a.Rankings = rankings.NewReader(db, a.Boards, catalog, now, cmp.Or(config.BoardTimeout, boardTimeout))
	a.BoardUpdater = &rankings.Updater{DB: db, Boards: a.Boards, Locks: a.Locks, Catalog: catalog, Rankings: a.Rankings, Now: now}
	a.Campaigns.DropBoards = a.BoardUpdater.Drop
	a.BoardExports = &rankings.Exporter{DB: db, Bulk: a.Bulk, Now: now}
	a.Goals = goals.New(db, now)
	a.Statistics = &statistics.Service{DB: db, Rankings: a.Rankings, Bulk: a.Bulk, Now: now}

	// activity
	a.Tasks = &tasks.Service{DB: db, Keys: keys, Catalog: catalog, Editor: a.Editor, Queue: ledgerQueue, Precompute: precomputer, Now: now}
	a.Checkins = &checkins.Service{DB: db, Queue: ledgerQueue, Tasks: a.Tasks, Now: now}
	a.Notices = notices.New(db, a.Editor, now)
	a.Rewards = &rewards.Service{DB: db, Keys: keys, Bulk: a.Bulk, Editor: a.Editor, Now: now}

	// staff
	a.Accounts = &accounts.Service{DB: db, Keys: keys, RateLimits: rateLimits, Now: now, SendsMail: config.Mail.Server != nil}
	a.Mailer = &mailer.Service{DB: db, Accounts: a.Accounts, Catalog: catalog, Now: now, Config: config.Mail}
	a.Audit = &audit.Service{DB: db, Keys: keys}

	// school
	a.Schools = &schools.Service{DB: db, Keys: keys, Catalog: catalog, Bulk: a.Bulk, Editor: a.Editor, Now: now}
	a.Rosters = &rosters.Service{DB: db, Keys: keys, Bulk: a.Bulk, Editor: a.Editor, Now: now}
	a.Records = &records.Service{DB: db, Keys: keys, Editor: a.Editor, Now: now}
	a.Classes = &classes.Service{DB: db, Keys: keys, Editor: a.Editor, Records: a.Records, Now: now}
	a.CheckinFiles = &checkinfile.Service{DB: db, Keys: keys, Editor: a.Editor, Bulk: a.Bulk, Now: now}
	a.DayGrants = &daygrants.Service{DB: db, Bulk: a.Bulk, Editor: a.Editor, Now: now}
	a.Onboarding = &onboarding.Service{DB: db, Accounts: a.Accounts, Bulk: a.Bulk, Editor: a.Editor, Now: now}
	a.Rollover = &rollover.Service{DB: db, Catalog: catalog, Bulk: a.Bulk, Now: now}

	// outcome
	a.Bulletins = &bulletin.Service{
		DB: db, Keys: keys, Catalog: catalog, Editor: a.Editor, Rankings: a.Rankings, Goals: a.Goals, Tasks: a.Tasks, Now: now,
		Texts: config.BulletinTexts,
	}
	a.Reports = &report.Service{Service: precomputer, Catalog: catalog}
	a.Review = &review.Service{Service: precomputer, Catalog: catalog, Editor: a.Editor}
	a.Results = &results.Service{
		DB: db, Keys: keys, Catalog: catalog, Bulk: a.Bulk, Rankings: a.Rankings, Review: a.Review, Reports: a.Reports,
		Bulletins: a.Bulletins, Tasks: a.Tasks, Editor: a.Editor, Now: now, Cache: results.NewCache(),
	}
	a.Today = today.New(db, catalog, a.Rankings, a.Review, a.Results, now)

	// partner
	a.Partners = &partners.Service{DB: db, Keys: keys, Rankings: a.Rankings, Statistics: a.Statistics, Now: now}
	a.Readers = &readers.Service{DB: db, Keys: keys, Now: now}
	a.Webhooks = &webhooks.Service{
		DB: db, Keys: keys, Editor: a.Editor, Now: now, AllowedNetworks: config.WebhookNetworks,
	}
	a.WeChat = &wechat.Service{DB: db, Keys: keys, Catalog: catalog, Now: now, Config: config.WeChat}

	// family
	a.Students = &students.Service{
		DB: db, Keys: keys, Catalog: catalog, Bulk: a.Bulk, Rankings: a.Rankings, Goals: a.Goals, Tasks: a.Tasks,
		Arrivals: ledger.NewArrivals(db), RateLimits: rateLimits, Now: now,
	}
	a.JoinRequests = &joinrequests.Service{DB: db, Keys: keys, Catalog: catalog, Editor: a.Editor, RateLimits: rateLimits, Now: now}
	a.Rehearsals = &rehearsal.Service{Tasks: a.Tasks, Now: now}

	// ops
	a.Metrics = metrics.New(db, catalog, a.Rankings, now)
	a.SiteSettings = &sitesettings.Service{DB: db, Catalog: catalog, Now: now}
	a.Demo = &demo.Service{
		DB: db, Keys: keys, Campaigns: a.Campaigns, Bulk: a.Bulk, Rewards: a.Rewards, Tasks: a.Tasks,
		Notices: a.Notices, DayGrants: a.DayGrants, Now: now,
	}
}

// DatabaseName returns the name of the database system that holds the ledger.
func (a *App) DatabaseName() string { return a.DB.Name() }

// Ping returns an error if the database doesn't answer.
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
