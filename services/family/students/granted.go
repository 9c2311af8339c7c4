package students

import (
	"context"
	"fmt"
	"slices"
	"time"

	"daka/services/domain/model"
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
