package statistics

import (
	"context"
	"time"

	"daka/services/access"
	"daka/services/sheet"
	"daka/services/store"
)

// Arrivals is one page of one day's check-ins.
type Arrivals struct {
	Filter
	store.Paged[store.Arrival]
}

// Arrivals lists a day's check-ins in order of arrival, straight from the ledger.
func (s *Service) Arrivals(ctx context.Context, actor access.Actor, campaign *store.Campaign, form Form, page int) (Arrivals, error) {
	filter, err := s.dayFilter(ctx, actor, campaign, form)
	if err != nil {
		return Arrivals{}, err
	}
	rows, err := s.DB.Arrivals(ctx, campaign.ID, filter.School.ID, filter.From, page)
	return Arrivals{filter, rows}, err
}

// ExportArrivals writes every page of Arrivals.
func (s *Service) ExportArrivals(ctx context.Context, actor access.Actor, campaign *store.Campaign, form Form, out sheet.Writer) error {
	filter, err := s.dayFilter(ctx, actor, campaign, form)
	if err != nil {
		return err
	}
	if err := s.DB.Audit(ctx, actor.Did(s.Now(), "export_arrivals", campaign.ID, filter.String())); err != nil {
		return err
	}
	return s.Imports.Snapshot(ctx, func(q store.Queries) error {
		out.Row("arrival", "time", "school", "class", "student_no", "name")
		return q.EachArrival(ctx, campaign.ID, filter.School.ID, filter.From, func(a store.Arrival) error {
			out.Row(a.Place, time.UnixMilli(a.MadeAt).In(campaign.Zone).Format(time.RFC3339), a.School, a.Class, a.Number, a.Name)
			return nil
		})
	})
}
