// Package precompute computes results that need a pass over a whole ledger, such as reports. For a small campaign it
// computes them on demand; for a large one it stores them, and a job refreshes them once a reader finds them stale. Start at
// Subject.Latest.
package precompute

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"daka/services/core/bulk"
	"daka/services/domain/model"
	"daka/services/storage/store"
)

const (
	// rowsInASecond is about how many ledger rows a pass reads in a second.
	rowsInASecond = 200_000
	// rowsAtAGlance is how many it reads in the time that a page can spare for a detail.
	rowsAtAGlance = rowsInASecond / 10
	// lifetime is how long stored findings count as current, unless staff change something.
	lifetime = 15 * time.Minute
	// purgedBasis marks the findings that were stored before a purge, and are never replaced.
	purgedBasis = "purged"
)

// Service holds the dependencies that all subjects share.
type Service struct {
	DB   *store.DB
	Bulk *bulk.Service
	Now  func() time.Time
	// Large is the number of ledger rows from which findings are stored. Zero means rowsInASecond.
	Large int64
}

// Subject is one kind of result, such as the report. Its findings are stored as JSON under Name.
type Subject[Findings any] struct {
	*Service
	Name          string
	NeedsReadings bool
	Glanced       bool // Glance is used, so Latest stores the findings that are too slow for it
	Find          func(context.Context, *model.Campaign, Walk) (Findings, error)
}

// Age says how current some findings are.
type Age struct {
	AsOf   time.Time // zero if there are none
	Coming bool      // newer ones are being prepared
}

// Missing reports whether there are no findings to show.
func (a Age) Missing() bool { return a.AsOf.IsZero() }

func basisOf(c *model.Campaign) string { return fmt.Sprint(c.Revision, " ", c.RosterRevision) }

func (s *Service) large() int64 { return cmp.Or(s.Large, rowsInASecond) }

func (s *Service) isLarge(size int64) bool { return size >= s.large() }

// Latest returns the findings that are available without a long wait, and requests newer ones if they are stale.
func (s Subject[Findings]) Latest(ctx context.Context, c *model.Campaign) (findings Findings, age Age, err error) {
	size, err := s.DB.LedgerSize(ctx, c.ID, s.large())
	if err != nil {
		return findings, age, err
	}
	if !s.isLarge(size) && !c.Purged() {
		return s.findOnDemand(ctx, c, size)
	}
	findings, age, stored, err := s.load(ctx, c)
	if err != nil {
		return findings, age, err
	}
	age.Coming = !c.Purged() && (stored.Basis != basisOf(c) || s.Now().Sub(age.AsOf) > lifetime)
	return findings, age, s.requestIfComing(ctx, c.ID, age, stored)
}

func (s Subject[Findings]) requestIfComing(ctx context.Context, campaignID int64, age Age, stored store.PrecomputedResult) error {
	if !age.Coming || stored.Wanted {
		return nil
	}
	return s.DB.Write(ctx, func(tx *store.Tx) error { return tx.RequestPrecompute(ctx, campaignID, s.Name) })
}

// Glance returns the findings that are available at once, however old. It requests newer ones at most once a day.
func (s Subject[Findings]) Glance(ctx context.Context, c *model.Campaign) (findings Findings, age Age, err error) {
	size, err := s.DB.LedgerSize(ctx, c.ID, s.large())
	if err != nil {
		return findings, age, err
	}
	if size < rowsAtAGlance && !s.isLarge(size) {
		findings, err = s.Find(ctx, c, walk(ctx, s.DB.Queries, c.ID, s.NeedsReadings))
		return findings, Age{AsOf: s.Now()}, err
	}
	findings, age, stored, err := s.load(ctx, c)
	if err != nil {
		return findings, age, err
	}
	age.Coming = !c.Purged() && age.AsOf.Before(c.Today(s.Now()).Start(c.Zone))
	return findings, age, s.requestIfComing(ctx, c.ID, age, stored)
}

func (s Subject[Findings]) findOnDemand(ctx context.Context, c *model.Campaign, size int64) (Findings, Age, error) {
	findings, age, err := s.find(ctx, c)
	if err != nil || !s.Glanced || size < rowsAtAGlance {
		return findings, age, err
	}
	return findings, age, s.save(ctx, c.ID, basisOf(c), findings, age)
}

func (s Subject[Findings]) load(
	ctx context.Context, c *model.Campaign,
) (findings Findings, age Age, stored store.PrecomputedResult, err error) {
	if stored, err = s.DB.Precomputed(ctx, c.ID, s.Name); err != nil || stored.MadeAt == 0 {
		return findings, age, stored, err
	}
	if err := json.Unmarshal([]byte(stored.Content), &findings); err != nil {
		return findings, age, stored, fmt.Errorf("decoding the stored %s: %w", s.Name, err)
	}
	return findings, Age{AsOf: time.UnixMilli(stored.MadeAt)}, stored, nil
}

// Fresh works the findings out, however long that takes.
func (s Subject[Findings]) Fresh(ctx context.Context, c *model.Campaign) (Findings, error) {
	findings, age, err := s.find(ctx, c)
	if err != nil {
		return findings, err
	}
	size, err := s.DB.LedgerSize(ctx, c.ID, s.large())
	if err != nil {
		return findings, err
	}
	if !s.isLarge(size) {
		return findings, nil
	}
	return findings, s.save(ctx, c.ID, basisOf(c), findings, age)
}

// PrepareWanted is the job that computes the findings that readers have requested. It continues after a campaign fails.
func (s Subject[Findings]) PrepareWanted(ctx context.Context) error {
	wanted, err := s.DB.PrecomputeRequests(ctx, s.Name)
	if err != nil {
		return err
	}
	var failures []error
	for _, id := range wanted {
		failures = append(failures, s.prepare(ctx, id, basisOf))
	}
	return errors.Join(failures...)
}

// Keep stores a purged campaign's findings for good. It must succeed before the first student is deleted.
func (s Subject[Findings]) Keep(ctx context.Context, campaignID int64) error {
	stored, err := s.DB.Precomputed(ctx, campaignID, s.Name)
	if err != nil {
		return err
	}
	if stored.Basis == purgedBasis {
		return nil
	}
	return s.prepare(ctx, campaignID, func(*model.Campaign) string { return purgedBasis })
}

func (s Subject[Findings]) prepare(ctx context.Context, campaignID int64, basis func(*model.Campaign) string) error {
	c, err := s.DB.Campaign(ctx, campaignID)
	if err != nil {
		return err
	}
	findings, age, err := s.find(ctx, &c)
	if err != nil {
		return err
	}
	return s.save(ctx, c.ID, basis(&c), findings, age)
}

func (s Subject[Findings]) find(ctx context.Context, c *model.Campaign) (findings Findings, age Age, err error) {
	if err := s.Bulk.Finish(ctx); err != nil {
		return findings, age, err
	}
	age.AsOf = s.Now()
	findings, err = s.Find(ctx, c, walk(ctx, s.DB.Queries, c.ID, s.NeedsReadings))
	return findings, age, err
}

func (s Subject[Findings]) save(ctx context.Context, campaignID int64, basis string, findings Findings, age Age) error {
	content, err := json.Marshal(findings)
	if err != nil {
		return err
	}
	return s.DB.Write(ctx, func(tx *store.Tx) error {
		c, err := tx.LockCampaign(ctx, campaignID) //nolint:forbidigo // a job
		if err != nil {
			return err
		}
		if c.Purged() && basis != purgedBasis {
			return nil // a purge began meanwhile, so these findings may lack students
		}
		return tx.SavePrecomputed(ctx, store.PrecomputedResult{
			CampaignID: campaignID, Subject: s.Name, Basis: basis, MadeAt: age.AsOf.UnixMilli(), Content: string(content),
		})
	})
}
