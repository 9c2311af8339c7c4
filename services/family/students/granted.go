package students

import (
	"context"
	"fmt"
	"slices"
	"time"

	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/civil"
)

// grantIsNews is how long Today tells of a granted day. It covers a weekend.
const grantIsNews = 72 * time.Hour

// grantedDays returns a ledger's granted days that stand and were stored after since. The ledger that pages read has no reasons, so it
// reads those days again.
func (s *Service) grantedDays(ctx context.Context, ledger []model.Entry, since time.Time) ([]model.Entry, error) {
	standing := func(entries []model.Entry) (granted []model.Entry) {
		for _, entry := range entries {
			if entry.IsGrant() && entry.StoredAt > since.UnixMilli() && !entry.VoidedIn(model.VoidEntries(entries)) {
				granted = append(granted, entry)
			}
		}
		return slices.CompactFunc(granted, func(a, b model.Entry) bool { return a.Day == b.Day }) // a merged record may have two
	}
	granted := standing(ledger)
	if len(granted) == 0 {
		return nil, nil
	}
	whole, err := s.DB.EntriesBetween(ctx, []int64{granted[0].StudentID}, granted[0].Day, granted[len(granted)-1].Day)
	if err != nil {
		return nil, fmt.Errorf("loading the granted days: %w", err)
	}
	return standing(whole), nil
}

// takenBack returns the days that the student lost because their grant was reversed after since.
func (p *Progress) takenBack(since time.Time) (days []civil.Day) {
	for _, entry := range p.Entries {
		if entry.Kind != scoring.Void || entry.Source != model.FromGrant || entry.StoredAt <= since.UnixMilli() {
			continue
		}
		if day, _ := p.History.On(entry.Day); day.Status != scoring.CheckedIn {
			days = append(days, entry.Day)
		}
	}
	return slices.Compact(days)
}
