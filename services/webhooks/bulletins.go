package webhooks

import (
	"context"
	"errors"

	"daka/services/bulletin"
	"daka/services/paths"
	"daka/services/problem"
	"daka/services/rankings"
	"daka/services/scoring"
	"daka/services/store"
)

type publishedBulletin struct {
	bulletin.Bulletin
	Path string            `json:"path"`
	Text map[string]string `json:"text,omitempty"`
}

// PublishBulletins queues BulletinPublished for each day and week that an endpoint has yet to get.
// Those that a freeze holds back follow when it ends.
func (s *Service) PublishBulletins(ctx context.Context) error {
	endpoints, err := s.DB.AllEndpoints(ctx)
	failures := []error{err}
	for _, endpoint := range endpoints {
		if !endpoint.Wants(string(BulletinPublished)) {
			continue
		}
		if err := s.publishBulletinsTo(ctx, endpoint); !problem.Is(err, problem.Unavailable) { // or the next run will
			failures = append(failures, err)
		}
	}
	return errors.Join(failures...)
}

func (s *Service) publishBulletinsTo(ctx context.Context, endpoint store.Endpoint) error {
	campaign, err := s.DB.Campaign(ctx, endpoint.CampaignID)
	if err != nil || endpoint.NextBulletin > s.lastEnded(&campaign) {
		return err
	}
	view, err := s.Bulletins.Rankings.View(ctx, &campaign)
	if err != nil {
		return err
	}
	for day := max(endpoint.NextBulletin, campaign.First); day <= min(view.LastEnded(), s.lastEnded(&campaign)); day++ {
		events, err := s.bulletinsEndingOn(ctx, &campaign, view, day)
		if err != nil {
			return err
		}
		err = s.DB.Write(ctx, func(tx *store.Tx) error {
			first, err := tx.PassEndpointBulletin(ctx, endpoint.ID, day)
			for i := 0; i < len(events) && first && err == nil; i++ {
				err = enqueue(ctx, tx, s.Now(), BulletinPublished, events[i], endpoint)
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Service) bulletinsEndingOn(
	ctx context.Context, campaign *store.Campaign, view rankings.View, day scoring.Day,
) (events []publishedBulletin, err error) {
	for _, period := range []scoring.Period{scoring.Daily.Around(day), scoring.Weekly.Around(day)} {
		if day != min(period.Last(), campaign.Last) {
			continue
		}
		event := publishedBulletin{Path: paths.Campaign(campaign.Slug).Bulletin(period.String())}
		if event.Bulletin, err = s.Bulletins.Of(ctx, campaign, view, period); err != nil {
			return nil, err
		}
		if s.Bulletins.Words != nil {
			event.Text = s.Bulletins.Words(campaign, event.Bulletin)
		}
		events = append(events, event)
	}
	return events, nil
}
