// Package precompute works out what takes a pass over a whole ledger. A small campaign's is worked out whenever it is
// asked for. A large one's is stored, and a job makes it anew when somebody finds it out of date.
package precompute

import (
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
	// rowsInASecond is about how many a pass reads in that time.
	rowsInASecond = 200_000
	// lifetime is how long a stored survey counts as current, unless staff change something.
	lifetime = 15 * time.Minute
	// lastBasis marks the survey that was made for a purge.
	lastBasis = "purged"
)

// Service has what all subjects share.
type Service struct {
	DB      *store.DB
	Imports *bulk.Service
	Now     func() time.Time
	// Large is the size of ledger from which a survey is stored. Zero stands for what can be read in a second.
	Large int64
}

// Subject is one thing to find out. Its findings are stored as JSON.
type Subject[Findings any] struct {
	*Service
	Name          string
	NeedsReadings bool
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

func (s *Service) isLarge(ctx context.Context, c *model.Campaign) (bool, error) {
	size, err := s.DB.LedgerSize(ctx, c.ID)
	if s.Large == 0 {
		return size >= rowsInASecond, err
	}
	return size >= s.Large, err
}

// Latest returns the findings that can be had at once, and asks for newer ones if they are out of date.
func (s Subject[Findings]) Latest(ctx context.Context, c *model.Campaign) (findings Findings, age Age, err error) {
	large, err := s.isLarge(ctx, c)
	if err != nil {
		return findings, age, err
	}
	if !large && !c.Purged() {
		return s.find(ctx, c)
	}
	stored, err := s.DB.Precomputed(ctx, c.ID, s.Name)
	if err != nil {
		return findings, age, err
	}
	if stored.MadeAt != 0 {
		age.AsOf, err = time.UnixMilli(stored.MadeAt), json.Unmarshal([]byte(stored.Content), &findings)
	}
	age.Coming = !c.Purged() && (stored.Basis != basisOf(c) || s.Now().Sub(age.AsOf) > lifetime)
	if err == nil && age.Coming && !stored.Wanted {
		err = s.DB.Write(ctx, func(tx *store.Tx) error { return tx.RequestPrecompute(ctx, c.ID, s.Name) })
	}
	return findings, age, err
}

// Fresh works the findings out, however long that takes.
func (s Subject[Findings]) Fresh(ctx context.Context, c *model.Campaign) (Findings, error) {
	findings, age, err := s.find(ctx, c)
	if err != nil {
		return findings, err
	}
	large, err := s.isLarge(ctx, c)
	if err != nil || !large {
		return findings, err
	}
	return findings, s.save(ctx, c.ID, basisOf(c), findings, age)
}

// PrepareWanted makes the surveys that somebody is waiting for.
func (s Subject[Findings]) PrepareWanted(ctx context.Context) error {
	wanted, err := s.DB.PrecomputeRequests(ctx, s.Name)
	for _, id := range wanted {
		err = errors.Join(err, s.prepare(ctx, id, basisOf))
	}
	return err
}

// Keep stores a purged campaign's findings for good. It must succeed before the first student is deleted.
func (s Subject[Findings]) Keep(ctx context.Context, campaignID int64) error {
	stored, err := s.DB.Precomputed(ctx, campaignID, s.Name)
	if err != nil || stored.Basis == lastBasis {
		return err
	}
	return s.prepare(ctx, campaignID, func(*model.Campaign) string { return lastBasis })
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
	if err := s.Imports.Finish(ctx); err != nil {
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
		// A purge may have begun meanwhile, and taken some of the students away.
		if c, err := tx.LockCampaign(ctx, campaignID); err != nil || c.Purged() && basis != lastBasis { //nolint:forbidigo // a job
			return err
		}
		return tx.SavePrecomputed(ctx, store.PrecomputedResult{
			CampaignID: campaignID, Subject: s.Name, Basis: basis, MadeAt: age.AsOf.UnixMilli(), Content: string(content),
		})
	})
}
