// Package daygrants makes a day good for everyone in an area who didn't check in (grant.go), and takes that back (reverse.go). Both are
// bulk writes, so they survive a kill. area.go reads the area from a form.
package daygrants

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"daka/services/core/access"
	"daka/services/core/bulk"
	"daka/services/core/campaigns"
	"daka/services/core/ledger"
	"daka/services/domain/model"
	"daka/services/platform/civil"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

const (
	// studentsAtOnce is the size of a read and of a chunk. Check-ins wait for a chunk.
	studentsAtOnce = 1000
	// mostMarked is the number of students beyond which the boards are rebuilt, instead of corrected student by student.
	mostMarked = 5000
	mostPlans  = 5
)

// Service grants days, and reverses them. It serves only administrators, since a school could otherwise raise its own rank.
type Service struct {
	DB     *store.DB
	Bulk   *bulk.Service
	Editor *campaigns.Editor
	Now    func() time.Time
}

// List returns a campaign's grants, the latest made first.
func (s *Service) List(ctx context.Context, actor access.Actor, campaignID int64) ([]model.DayGrant, error) {
	if err := actor.RequireAdministrator(); err != nil {
		return nil, err
	}
	grants, err := s.DB.DayGrants(ctx, campaignID)
	if err != nil {
		return nil, fmt.Errorf("listing the grants: %w", err)
	}
	return grants, nil
}

// settledGrants returns a day's grants, once all of their entries are written.
func (s *Service) settledGrants(ctx context.Context, campaignID int64, day civil.Day) ([]model.DayGrant, error) {
	// Reading comes first: a grant that is committed afterwards then shows as a change.
	grants, err := grantsOn(ctx, s.DB.Queries, campaignID, day)
	if err != nil {
		return nil, err
	}
	return grants, s.Bulk.FinishCampaign(ctx, campaignID)
}

func grantsOn(ctx context.Context, q store.Queries, campaignID int64, day civil.Day) ([]model.DayGrant, error) {
	grants, err := q.DayGrants(ctx, campaignID)
	if err != nil {
		return nil, fmt.Errorf("listing the grants: %w", err)
	}
	return slices.DeleteFunc(grants, func(grant model.DayGrant) bool { return grant.Day != day }), nil
}

// eachDay visits some students with their entries of one day.
func (s *Service) eachDay(ctx context.Context, students []model.Grantee, day civil.Day, visit func(model.Grantee, []model.Entry)) error {
	for some := range slices.Chunk(students, studentsAtOnce) {
		ids := make([]int64, len(some))
		for i, student := range some {
			ids[i] = student.ID
		}
		entries, err := s.DB.EntriesBetween(ctx, ids, day, day)
		if err != nil {
			return fmt.Errorf("loading the day's entries: %w", err)
		}
		days := model.EntriesByStudent(entries)
		for _, student := range some {
			visit(student, days[student.ID])
		}
	}
	return nil
}

var errOutdated error = problem.New(problem.Conflict, "day_grant_busy")

// replanning repeats work whose plan was overtaken by another grant or reversal.
func replanning(work func() error) (err error) {
	for range mostPlans {
		if err = work(); !errors.Is(err, errOutdated) {
			break
		}
	}
	return err
}

// change is a planned grant or reversal.
type change struct {
	grant    model.DayGrant
	seen     []model.DayGrant // the day's grants, as the plan found them
	action   string
	reason   string
	count    int
	chunks   []bulk.DayGrants
	anywhere bool                     // its students may have left the grant's area
	inStore  func(tx *store.Tx) error // writes the grant's own row
}

func (s *Service) write(ctx context.Context, actor access.Actor, c change, progress ledger.Progress) error {
	edit := campaigns.Edit{CampaignID: c.grant.CampaignID, Actor: actor, Action: c.action}
	commit := func(tx *campaigns.EditTx) error {
		stored, err := grantsOn(ctx, tx.Queries, c.grant.CampaignID, c.grant.Day)
		if err != nil {
			return err
		}
		if !maps.Equal(c.overlapping(stored), c.overlapping(c.seen)) {
			return errOutdated
		}
		tx.Detail, tx.Reason = fmt.Sprintf("%s, students %d: %s", c.grant.Day, c.count, c.grant.Place), c.reason
		return c.inStore(tx.Tx)
	}
	return s.Bulk.Run(ctx, bulk.Job{
		CampaignID: c.grant.CampaignID, Progress: progress,
		Chunks: func(yield func(bulk.Chunk) bool) {
			for _, chunk := range c.chunks {
				chunk.Day, chunk.StaffID, chunk.Marked = c.grant.Day, actor.ID, c.count <= mostMarked
				if !yield(bulk.Chunk{DayGrants: chunk}) {
					return
				}
			}
		},
		Commit: func(tx *store.Tx) error { return s.Editor.EditIn(ctx, tx, edit, commit) },
	})
}

// overlapping returns, by ID, the revisions of the grants that may share a student or the mark with the change's.
func (c change) overlapping(grants []model.DayGrant) map[int64]int64 {
	revisions := map[int64]int64{}
	for _, other := range grants {
		if c.anywhere || other.SchoolID == 0 || c.grant.SchoolID == 0 || other.SchoolID == c.grant.SchoolID || other.Mark == c.grant.Mark {
			revisions[other.ID] = other.Revision
		}
	}
	return revisions
}
