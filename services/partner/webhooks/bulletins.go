package webhooks

import (
	"context"
	"errors"
	"fmt"

	"daka/services/boards/rankings"
	"daka/services/core/outbox"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/outcome/bulletin"
	"daka/services/platform/civil"
	"daka/services/platform/paths"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

type publishedBulletin struct {
	bulletin.Bulletin
	Path string            `json:"path"`
	Text map[string]string `json:"text,omitempty"`
}

// PublishBulletins queues BulletinPublished for each day and week that an endpoint hasn't been sent yet.
// Bulletins that a freeze holds back are queued when it ends.
func (s *Service) PublishBulletins(ctx context.Context) error {
	endpoints, err := s.DB.AllEndpoints(ctx)
	if err != nil {
		return fmt.Errorf("listing endpoints: %w", err)
	}
	var failures []error
	for _, endpoint := range endpoints {
		if !endpoint.Wants(string(outbox.BulletinPublished)) {
			continue
		}
		if err := s.publishBulletinsTo(ctx, endpoint); !problem.Is(err, problem.Unavailable) { // unavailable boards wait for the next run
			failures = append(failures, err)
		}
	}
	return errors.Join(failures...)
}

func (s *Service) publishBulletinsTo(ctx context.Context, endpoint model.Endpoint) error {
	campaign, err := s.DB.Campaign(ctx, endpoint.CampaignID)
	if err != nil {
		return fmt.Errorf("loading the campaign: %w", err)
	}
	if endpoint.NextBulletin > s.lastEnded(&campaign) {
		return nil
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
			first, err := tx.AdvanceEndpointBulletin(ctx, endpoint.ID, day)
			if err != nil {
				return fmt.Errorf("advancing the endpoint's bulletin: %w", err)
			}
			if !first {
				return nil // another server has queued them
			}
			for _, event := range events {
				if err := outbox.Enqueue(ctx, tx, s.Now(), outbox.BulletinPublished, event, endpoint); err != nil {
					return fmt.Errorf("queueing a bulletin: %w", err)
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Service) bulletinsEndingOn(
	ctx context.Context, campaign *model.Campaign, view rankings.View, day civil.Day,
) (events []publishedBulletin, err error) {
	for _, period := range []scoring.Period{scoring.Daily.Around(day), scoring.Weekly.Around(day)} {
		if day != min(period.Last(), campaign.Last) {
			continue
		}
		event := publishedBulletin{Path: paths.Campaign(campaign.Slug).Bulletin(period.String())}
		if event.Bulletin, err = s.Bulletins.Of(ctx, campaign, view, period); err != nil {
			return nil, err
		}
		if s.Bulletins.Texts != nil {
			event.Text = s.Bulletins.Texts(campaign, event.Bulletin)
		}
		events = append(events, event)
	}
	return events, nil
}
