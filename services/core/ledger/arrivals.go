package ledger

import (
	"context"
	"fmt"

	"daka/services/domain/model"
	"daka/services/platform/cache"
	"daka/services/platform/civil"
	"daka/services/storage/store"
)

const cachedUndoneArrivals = 1_000_000

// Arrivals turns arrival numbers into places, which leave voided check-ins out.
type Arrivals struct {
	db     *store.DB
	undone *cache.Cache[campaignDay, int64, model.UndoneArrivals] // by the campaign's revision, which every void raises
}

type campaignDay struct {
	campaignID int64
	day        civil.Day
}

// NewArrivals returns an Arrivals with an empty cache.
func NewArrivals(db *store.DB) *Arrivals {
	size := func(undone model.UndoneArrivals) int { return 1 + len(undone) }
	return &Arrivals{db: db, undone: cache.New[campaignDay, int64](cachedUndoneArrivals, size)}
}

// Place returns the place of a student's check-in among those of a day, or 0 if their ledger has no arrival on it.
func (a *Arrivals) Place(ctx context.Context, campaign *model.Campaign, ledger []model.Entry, day civil.Day) (int, error) {
	arrival := 0
	for _, entry := range ledger {
		if entry.Day == day && entry.Arrival > 0 {
			arrival = entry.Arrival
		}
	}
	if arrival == 0 {
		return 0, nil
	}
	key := campaignDay{campaignID: campaign.ID, day: day}
	undone, err := a.undone.AtOrBefore(ctx, key, campaign.Revision, func(ctx context.Context) (model.UndoneArrivals, error) {
		return a.db.UndoneArrivals(ctx, campaign.ID, day)
	})
	if err != nil {
		return 0, fmt.Errorf("loading the day's voided check-ins: %w", err)
	}
	return undone.Place(arrival), nil
}
