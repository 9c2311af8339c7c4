// Package rollover makes the next campaign from an earlier one.
package rollover

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"daka/services/core/access"
	"daka/services/core/bulk"
	"daka/services/core/campaigns"
	"daka/services/core/ledger"
	"daka/services/domain/model"
	"daka/services/platform/confirm"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

// Service copies campaigns.
type Service struct {
	DB      *store.DB
	Catalog *campaigns.Catalog
	Imports *bulk.Service
	Now     func() time.Time
}

// Plan says what Copy would do. The form has a "slug", "title", "start" and "end".
func (s *Service) Plan(
	ctx context.Context, actor access.Actor, from *model.Campaign, form campaigns.Form, nextYear bool,
) (p Plan, err error) {
	if err := actor.RequireAdministrator(); err != nil {
		return p, err
	}
	next, err := s.Catalog.Successor(from, form, s.Now())
	if err != nil {
		return p, err
	}
	err = s.Imports.Read(ctx, func(q store.Queries) (err error) {
		p, err = plan(ctx, q, from, next, nextYear)
		return err
	})
	return p, err
}

// Copy carries a plan out. One transaction makes the campaign with its schools, classes and staff.
// The children follow as an import does, which another process finishes if this one dies.
func (s *Service) Copy(ctx context.Context, actor access.Actor, p Plan, answer confirm.Answer, progress ledger.Progress) error {
	if err := actor.RequireAdministrator(); err != nil {
		return err
	}
	if err := answer.Check(p.Digest()); err != nil {
		return err
	}
	defer s.Catalog.Reload(context.WithoutCancel(ctx)) //nolint:errcheck // its job will retry
	return s.Imports.RunAfter(ctx, func(tx *store.Tx) (int64, []bulk.Chunk, error) {
		next := p.Campaign
		from, err := tx.LockCampaign(ctx, next.CopiedFrom) //nolint:forbidigo // a copy only reads its source
		if err := errors.Join(err, tx.LockStaff(ctx)); err != nil {
			return 0, nil, err
		}
		if from.Purged() && p.Children > 0 {
			return 0, nil, changedMeanwhile()
		}
		next.Branding = from.Branding // whose pictures may have been replaced since the plan
		if err := campaigns.Insert(ctx, tx, &next); err != nil {
			return 0, nil, err
		}
		chunks, err := p.copyClasses(ctx, tx, next.ID)
		if err != nil {
			return 0, nil, err
		}
		action := "campaign_copy"
		if p.NextYear {
			action = "campaign_copy_next_year"
		}
		entry := actor.AuditEntry(s.Now(), action, next.ID, fmt.Sprintf("%s → %s: +%d", from.Slug, next.Slug, p.Children))
		return next.ID, chunks, errors.Join(tx.SaveEnding(ctx, next), tx.CopyBrandingPictures(ctx, from.ID, next.ID), tx.Audit(ctx, entry))
	}, progress)
}

func changedMeanwhile() error { return problem.New(problem.Conflict, "copy_changed") }

// copyClasses stores the schools, the classes and their staff, and returns the chunks that will fill the classes.
func (p Plan) copyClasses(ctx context.Context, tx *store.Tx, campaignID int64) (chunks []bulk.Chunk, err error) {
	schoolIDs, err := tx.CopySchools(ctx, p.Campaign.CopiedFrom, campaignID)
	if err != nil {
		return nil, err
	}
	classes, filled := make([]model.Class, len(p.classes)), bulk.ChunkRows
	for i, class := range p.classes {
		if class.SchoolID = schoolIDs[class.SchoolID]; class.SchoolID == 0 {
			return nil, changedMeanwhile() // its school was merged away
		}
		classes[i] = class.Class
		for ids := range slices.Chunk(class.students, bulk.ChunkRows) {
			if filled += len(ids); filled > bulk.ChunkRows {
				chunks, filled = append(chunks, bulk.Chunk{}), len(ids)
			}
			last := &chunks[len(chunks)-1]
			cohort := store.Cohort{SchoolID: class.SchoolID, Class: class.Label, StudentIDs: ids, WithFormer: !p.NextYear}
			last.Carried = append(last.Carried, cohort)
		}
	}
	return chunks, tx.CopyClasses(ctx, classes)
}
