package webhooks

import (
	"context"
	"errors"
	"time"

	"daka/services/core/outbox"
	"daka/services/domain/model"
	"daka/services/platform/civil"
	"daka/services/storage/store"
)

// midnightGrace lets the check-ins of a day's last seconds reach the ledger before they are counted.
const midnightGrace = time.Minute

func (s *Service) lastEnded(campaign *model.Campaign) civil.Day {
	return min(campaign.Today(s.Now().Add(-midnightGrace))-1, campaign.Last)
}

type closedDay struct {
	Day      string `json:"day"`
	Checkins int64  `json:"checkins"`
	Schools  int    `json:"schools"`
}

// CloseDays queues DayClosed for each ended day that an endpoint has yet to be told of.
func (s *Service) CloseDays(ctx context.Context) error {
	endpoints, err := s.DB.AllEndpoints(ctx)
	failures := []error{err}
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
		return err
	}
	for day := max(endpoint.NextDay, campaign.First); day <= s.lastEnded(&campaign); day++ {
		totals, err := s.countDay(ctx, campaign.ID, day)
		if err != nil {
			return err
		}
		err = s.DB.Write(ctx, func(tx *store.Tx) error {
			if first, err := tx.PassEndpointDay(ctx, endpoint.ID, day); !first {
				return err
			}
			return outbox.Enqueue(ctx, tx, (day + 1).Start(campaign.Zone), outbox.DayClosed, totals, endpoint)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// countDay reads the ledger, since the boards may be away or behind.
func (s *Service) countDay(ctx context.Context, campaignID int64, day civil.Day) (closedDay, error) {
	totals, schools := closedDay{Day: day.String()}, map[string]bool{}
	err := s.DB.EachArrival(ctx, campaignID, 0, day, func(arrival model.Arrival) error {
		totals.Checkins++
		schools[arrival.School] = true
		return nil
	})
	totals.Schools = len(schools)
	return totals, err
}
