package campaigns

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"daka/services/domain/model"
	"daka/services/platform/batch"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

const loadTimeout = 5 * time.Second

// Catalog keeps every campaign's settings in memory, so that a cached page costs no query and
// can be served while the database is down. Callers must not change what it returns.
type Catalog struct {
	db        *store.DB
	loads     *batch.Queue[struct{}, struct{}] // one at a time, or a slow older read could overwrite a newer one
	lease     *lease
	campaigns atomic.Pointer[[]*model.Campaign]
	deleting  atomic.Pointer[[]*model.Campaign] // only ByID finds these
	site      atomic.Pointer[model.SiteSettings]
	rootFiles atomic.Pointer[[]model.RootFile]
	misses    atomic.Int64 // unknown slugs since the last Reload
}

// LoadCatalog returns a loaded catalog.
func LoadCatalog(ctx context.Context, db *store.DB, now func() time.Time) (*Catalog, error) {
	catalog := &Catalog{db: db, lease: &lease{now: now}}
	catalog.loads = batch.New(loadTimeout, func(ctx context.Context, calls []struct{}) ([]struct{}, error) {
		return calls, catalog.read(ctx)
	})
	return catalog, catalog.read(ctx)
}

// Reload reads the catalog again. The watch_settings job calls it to pick up other processes' changes.
func (c *Catalog) Reload(ctx context.Context) error {
	c.misses.Store(0)
	return c.load(ctx)
}

func (c *Catalog) load(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err // the queue would otherwise load for a caller who has gone
	}
	_, err := c.loads.Do(ctx, struct{}{})
	if err != nil && !errors.Is(err, context.Canceled) {
		c.lease.since.Store(nil)
	}
	return err
}

func (c *Catalog) read(ctx context.Context) error {
	began := c.lease.now()
	stored, err := c.db.Campaigns(ctx)
	if err != nil {
		return fmt.Errorf("loading campaigns: %w", err)
	}
	// Read the site's settings after the campaigns and publish them first, so that no page of a new revision gets old
	// settings.
	site, err := c.db.SiteSettings(ctx)
	if err != nil {
		return fmt.Errorf("loading the site's settings: %w", err)
	}
	rootFiles, err := c.db.RootFiles(ctx)
	if err != nil {
		return fmt.Errorf("loading the root files: %w", err)
	}
	c.site.Store(&site)
	c.rootFiles.Store(&rootFiles)
	var campaigns, deleting []*model.Campaign
	for i := range stored {
		if stored[i].Deleting {
			deleting = append(deleting, &stored[i])
		} else {
			campaigns = append(campaigns, &stored[i])
		}
	}
	c.deleting.Store(&deleting)
	c.campaigns.Store(&campaigns)
	c.lease.since.Store(&began)
	return nil
}

// Write runs a transaction that changes campaigns, and then reloads, so that this server shows the change at once.
func (c *Catalog) Write(ctx context.Context, work func(tx *store.Tx) error) error {
	if err := c.db.Write(ctx, work); err != nil {
		return err
	}
	_ = c.Reload(context.WithoutCancel(ctx)) // the change is stored, and the job will retry
	return nil
}

// Site returns the settings of the whole site.
func (c *Catalog) Site() *model.SiteSettings { return c.site.Load() }

// RootFiles returns the files at the site's root.
func (c *Catalog) RootFiles() []model.RootFile { return *c.rootFiles.Load() }

// All lists the campaigns, the latest first.
func (c *Catalog) All() []*model.Campaign { return *c.campaigns.Load() }

// Listed is All without drafts and archived campaigns.
func (c *Catalog) Listed() []*model.Campaign {
	return slices.DeleteFunc(slices.Clone(c.All()), func(campaign *model.Campaign) bool { return !campaign.Listed() })
}

// missesPerReload limits how many unknown slugs may cause a query between reloads, since any visitor can make slugs up.
const missesPerReload = 4

// BySlug finds a campaign.
func (c *Catalog) BySlug(ctx context.Context, slug string) (*model.Campaign, error) {
	matches := func(campaign *model.Campaign) bool { return campaign.Slug == slug && !campaign.Deleting }
	campaign, err := c.find(matches)
	if err == nil {
		return campaign, nil
	}
	if !slugPattern.MatchString(slug) || c.misses.Add(1) > missesPerReload {
		return nil, err
	}
	return c.loadAndFind(ctx, matches)
}

// ByID finds a campaign, even one that is being deleted, since its students may still refer to it.
func (c *Catalog) ByID(ctx context.Context, id int64) (*model.Campaign, error) {
	matches := func(campaign *model.Campaign) bool { return campaign.ID == id }
	if campaign, err := c.find(matches); err == nil {
		return campaign, nil
	}
	return c.loadAndFind(ctx, matches)
}

// loadAndFind reloads first, to find a campaign that another process created a moment ago.
func (c *Catalog) loadAndFind(ctx context.Context, matches func(*model.Campaign) bool) (*model.Campaign, error) {
	if err := c.load(ctx); err != nil {
		return nil, err
	}
	return c.find(matches)
}

func (c *Catalog) find(matches func(*model.Campaign) bool) (*model.Campaign, error) {
	for _, campaigns := range [][]*model.Campaign{c.All(), *c.deleting.Load()} {
		if index := slices.IndexFunc(campaigns, matches); index >= 0 {
			return campaigns[index], nil
		}
	}
	return nil, NotFound()
}

// NotFound is the problem of a campaign that doesn't exist. A stranger gets the same for a draft.
func NotFound() error { return problem.New(problem.NotFound, "no_campaign") }
