package statistics

import (
	"context"
	"time"

	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/services/platform/sheet"
	"daka/services/storage/store"
)

// Arrivals is one page of one day's check-ins.
type Arrivals struct {
	Filter
	model.Paged[model.Arrival]
}

// Arrivals lists a day's check-ins in order of arrival, straight from the ledger.
func (s *Service) Arrivals(ctx context.Context, actor access.Actor, campaign *model.Campaign, form Form, page int) (Arrivals, error) {
	filter, err := s.dayFilter(ctx, actor, campaign, form)
	if err != nil {
		return Arrivals{}, err
	}
	rows, err := s.DB.Arrivals(ctx, campaign.ID, filter.School.ID, filter.From, page)
	return Arrivals{Filter: filter, Paged: rows}, err
}

// ExportArrivals writes every page of Arrivals.
func (s *Service) ExportArrivals(ctx context.Context, actor access.Actor, campaign *model.Campaign, form Form, out sheet.Writer) error {
	filter, err := s.dayFilter(ctx, actor, campaign, form)
	if err != nil {
		return err
	}
	if err := s.DB.Audit(ctx, actor.AuditEntry(s.Now(), "export_arrivals", campaign.ID, filter.String())); err != nil {
		return err
	}
	return s.Bulk.Read(ctx, func(q store.Queries) error {
		out.Row("arrival", "time", "school", "class", "student_no", "name")
		return q.EachArrival(ctx, campaign.ID, filter.School.ID, filter.From, func(a model.Arrival) error {
			out.Row(a.Place, time.UnixMilli(a.MadeAt).In(campaign.Zone).Format(time.RFC3339), a.School, a.Class, a.Number, a.Name)
			return nil
		})
	})
}
