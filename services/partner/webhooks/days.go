package webhooks

import (
	"context"
	"errors"
	"fmt"

	"daka/services/core/outbox"
	"daka/services/domain/model"
	"daka/services/platform/civil"
	"daka/services/storage/store"
)

// lastEnded returns the campaign's latest day that has been over for outbox.MidnightGrace.
func (s *Service) lastEnded(campaign *model.Campaign) civil.Day {
	return min(campaign.Today(s.Now().Add(-outbox.MidnightGrace))-1, campaign.Last)
}

type closedDay struct {
	Day      string `json:"day"`
	Checkins int64  `json:"checkins"`
	Schools  int    `json:"schools"`
}

// CloseDays queues DayClosed for each ended day that an endpoint hasn't been sent yet.
func (s *Service) CloseDays(ctx context.Context) error {
	endpoints, err := s.DB.AllEndpoints(ctx)
	if err != nil {
		return fmt.Errorf("listing endpoints: %w", err)
	}
	var failures []error
	for _, endpoint := range endpoints {
		if endpoint.Wants(string(outbox.DayClosed)) {
			failures = append(failures, s.closeDaysFor(ctx, endpoint))
		}
	}
	return errors.Join(failures...)
}

func (s *Service) closeDaysFor(ctx context.Context, endpoint model.Endpoint) error {
	campaign, err := s.DB.Campaign(ctx, endpoint.CampaignID)
	if err != nil {
		return fmt.Errorf("loading the campaign: %w", err)
	}
	for day := max(endpoint.NextDay, campaign.First); day <= s.lastEnded(&campaign); day++ {
		totals, err := s.countDay(ctx, campaign.ID, day)
		if err != nil {
			return fmt.Errorf("counting the check-ins of %s: %w", day, err)
		}
		err = s.DB.Write(ctx, func(tx *store.Tx) error {
			first, err := tx.AdvanceEndpointDay(ctx, endpoint.ID, day)
			if err != nil {
				return fmt.Errorf("advancing the endpoint's day: %w", err)
			}
			if !first {
				return nil // another server has queued it
			}
			return outbox.EnqueueAbout(ctx, tx, (day + 1).Start(campaign.Zone), outbox.DayClosed, totals.Day, totals, endpoint)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// countDay counts from the ledger, since the boards may be unavailable or behind.
func (s *Service) countDay(ctx context.Context, campaignID int64, day civil.Day) (closedDay, error) {
	totals := closedDay{Day: day.String()}
	schools := map[string]bool{}
	err := s.DB.EachArrival(ctx, campaignID, 0, day, func(arrival model.Arrival) error {
		totals.Checkins++
		schools[arrival.School] = true
		return nil
	})
	totals.Schools = len(schools)
	return totals, err
}
