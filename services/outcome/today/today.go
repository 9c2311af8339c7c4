// Package today gathers a campaign's first page for staff: how the day is going (turnout.go, schools.go), what waits (waiting.go),
// and how far the launch has come (launch.go, checks.go). Each covers only the actor's scope, and none waits for long work.
// Start at Service.Summary.
package today

import (
	"context"
	"fmt"
	"slices"
	"time"

	"daka/services/boards/rankings"
	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/outcome/results"
	"daka/services/outcome/review"
	"daka/services/platform/cache"
	"daka/services/storage/store"
)

const (
	cachedSeats      = 8_000_000
	cachedSchoolDays = 100_000
)

// Service sums a campaign's day up for staff.
type Service struct {
	db       *store.DB
	catalog  *campaigns.Catalog
	rankings *rankings.Reader
	review   *review.Service
	results  *results.Service
	now      func() time.Time

	seatings    *cache.Cache[int64, int64, seating] // by campaign and roster revision
	earlierDays *cache.Cache[campaignDay, dayVersion, bySchool]
}

// New returns a Service.
func New(
	db *store.DB, catalog *campaigns.Catalog, boards *rankings.Reader, fairPlay *review.Service, awards *results.Service,
	now func() time.Time,
) *Service {
	return &Service{
		db: db, catalog: catalog, rankings: boards, review: fairPlay, results: awards, now: now,
		seatings:    cache.New[int64, int64](cachedSeats, seating.size),
		earlierDays: cache.New[campaignDay, dayVersion](cachedSchoolDays, func(counts bySchool) int { return 1 + len(counts) }),
	}
}

// Summary is what one member of staff should know of a campaign now.
type Summary struct {
	Now     time.Time
	School  model.School // the actor's own; zero for those who look after many
	Launch  *Launch      // in a draft, before the start, and for as long as there are no students
	Checks  *Checks      // of a draft, for an administrator
	Turnout *Turnout     // from the first day to the last
	Waiting Waiting
	Copied  bool // a later campaign was made from this one
}

// Summary returns the actor's summary of a campaign.
func (s *Service) Summary(ctx context.Context, actor access.Actor, campaign *model.Campaign) (summary Summary, err error) {
	if err := actor.RequireAnyRole(campaign.ID); err != nil {
		return Summary{}, err
	}
	v := newViewer(actor, campaign, s.now())
	summary.Now = v.now
	summary.Copied = slices.ContainsFunc(s.catalog.All(), func(other *model.Campaign) bool { return other.CopiedFrom == campaign.ID })
	if v.inSchool() {
		if summary.School, err = s.db.School(ctx, v.scope.SchoolID); err != nil {
			return Summary{}, fmt.Errorf("loading the school: %w", err)
		}
	}
	if summary.Waiting, err = s.waiting(ctx, v); err != nil {
		return Summary{}, err
	}
	if campaign.StageAt(v.now) != model.StageRunning {
		return summary, nil
	}
	if campaign.Draft && actor.Administrator {
		if summary.Checks, err = s.Checks(ctx, actor, campaign); err != nil {
			return Summary{}, err
		}
	}
	if v.today() >= campaign.First && !campaign.Draft {
		if summary.Turnout, err = s.turnout(ctx, v); err != nil {
			return Summary{}, err
		}
		if summary.Turnout.Enrolled > 0 {
			return summary, nil
		}
		summary.Turnout = nil
	}
	summary.Launch, err = s.launch(ctx, v)
	return summary, err
}
