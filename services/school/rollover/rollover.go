// Package rollover creates a campaign with the people of an earlier one, optionally for the next school year. Service.Plan previews the
// copy, and Service.Copy makes it.
package rollover

import (
	"context"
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
	Bulk    *bulk.Service
	Now     func() time.Time
}

// Plan says what Copy would do. campaigns.Catalog.Successor reads the form, which may also hold the fields that IsChoice reports.
func (s *Service) Plan(
	ctx context.Context, actor access.Actor, from *model.Campaign, form campaigns.Form, nextYear bool,
) (p Plan, err error) {
	if err := actor.RequireAdministrator(); err != nil {
		return p, err
	}
	err = s.Bulk.Read(ctx, func(q store.Queries) error {
		source, err := q.Campaign(ctx, from.ID)
		if err != nil {
			return fmt.Errorf("reading the campaign: %w", err)
		}
		members, err := q.StudentIDsByClass(ctx, from.ID)
		if err != nil {
			return fmt.Errorf("listing the students: %w", err)
		}
		p, err = s.plan(ctx, q, &source, request{form: form, nextYear: nextYear, members: members})
		return err
	})
	return p, err
}

// Copy carries out a plan, unless the source campaign has changed since. One transaction creates the campaign with its schools,
// classes and staff. The students follow as a bulk import, which another process finishes if this one dies.
func (s *Service) Copy(ctx context.Context, actor access.Actor, p Plan, answer confirm.Answer, progress ledger.Progress) error {
	if err := actor.RequireAdministrator(); err != nil {
		return err
	}
	if err := answer.Check(p.Digest()); err != nil {
		return err
	}
	defer s.Catalog.Reload(context.WithoutCancel(ctx)) //nolint:errcheck // the catalog's job will retry
	return s.Bulk.RunAfter(ctx, func(tx *store.Tx) (int64, []bulk.Chunk, error) {
		from, err := tx.LockCampaign(ctx, p.Campaign.CopiedFrom) //nolint:forbidigo // a copy only reads its source
		if err != nil {
			return 0, nil, fmt.Errorf("locking the campaign: %w", err)
		}
		if err := tx.LockStaff(ctx); err != nil {
			return 0, nil, fmt.Errorf("locking the staff: %w", err)
		}
		// Schools and staff are copied as they are now, so plan again under the locks. The students are the ones that p listed.
		current, err := s.plan(ctx, tx.Queries, &from, p.request)
		if err != nil {
			return 0, nil, err
		}
		if current.Digest() != p.Digest() || current.Children != p.Children {
			return 0, nil, problem.New(problem.Conflict, "copy_changed")
		}
		return s.create(ctx, tx, actor, &from, current)
	}, progress)
}

// create stores the new campaign, and returns its ID and the chunks that will add its students.
func (s *Service) create(ctx context.Context, tx *store.Tx, actor access.Actor, from *model.Campaign, p Plan) (int64, []bulk.Chunk, error) {
	next := p.Campaign
	if err := campaigns.Insert(ctx, tx, &next); err != nil {
		return 0, nil, err
	}
	chunks, err := p.copyClasses(ctx, tx, next.ID)
	if err != nil {
		return 0, nil, fmt.Errorf("copying the schools and classes: %w", err)
	}
	if err := tx.SaveEnding(ctx, next); err != nil {
		return 0, nil, fmt.Errorf("saving the campaign's ending: %w", err)
	}
	if p.KeepsKind {
		if err := tx.CopyBrandingPictures(ctx, from.ID, next.ID); err != nil {
			return 0, nil, fmt.Errorf("copying the pictures: %w", err)
		}
	}
	if p.Questions > 0 {
		if err := tx.CopyBank(ctx, from.ID, next.ID); err != nil {
			return 0, nil, fmt.Errorf("copying the bank: %w", err)
		}
	}
	action := "campaign_copy"
	if p.NextYear {
		action = "campaign_copy_next_year"
	}
	entry := actor.AuditEntry(s.Now(), action, next.ID, fmt.Sprintf("%s → %s: +%d", from.Slug, next.Slug, p.Children))
	return next.ID, chunks, tx.Audit(ctx, entry)
}

// copyClasses stores the schools, the classes and their staff, and returns the chunks that will fill the classes.
func (p Plan) copyClasses(ctx context.Context, tx *store.Tx, campaignID int64) (chunks []bulk.Chunk, err error) {
	schoolIDs, err := tx.CopySchools(ctx, p.Campaign.CopiedFrom, campaignID)
	if err != nil {
		return nil, err
	}
	classes := make([]model.Class, len(p.classes))
	filled := bulk.ChunkRows // rows in the last chunk; starting full makes the first class open one
	for i, class := range p.classes {
		class.SchoolID = schoolIDs[class.SchoolID]
		classes[i] = class.Class
		for ids := range slices.Chunk(class.students, bulk.ChunkRows) {
			filled += len(ids)
			if filled > bulk.ChunkRows {
				chunks = append(chunks, bulk.Chunk{})
				filled = len(ids)
			}
			last := &chunks[len(chunks)-1]
			cohort := store.Cohort{SchoolID: class.SchoolID, Class: class.Label, StudentIDs: ids, WithFormer: !p.NextYear}
			last.Carried = append(last.Carried, cohort)
		}
	}
	if err := tx.CopyClasses(ctx, classes); err != nil {
		return nil, err
	}
	return chunks, tx.CopyContacts(ctx, p.From.ID, campaignID)
}
