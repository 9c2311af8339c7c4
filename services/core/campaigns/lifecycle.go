package campaigns

import (
	"context"
	"fmt"
	"time"

	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/services/platform/problem"
)

// Publish makes a draft public. That can't be undone, since readers may have seen it. A public campaign stays as it is.
func (s *Service) Publish(ctx context.Context, actor access.Actor, campaignID int64) error {
	return s.editListing(ctx, actor, campaignID, "campaign_publish", func(c *model.Campaign) error {
		c.Draft = false
		return nil
	})
}

// Archive takes an ended campaign off the lists. Its addresses keep working.
func (s *Service) Archive(ctx context.Context, actor access.Actor, campaignID int64) error {
	return s.editListing(ctx, actor, campaignID, "campaign_archive", func(c *model.Campaign) error {
		c.Archived = true
		return RefuseArchiving(c, s.Now())
	})
}

// Unarchive puts an archived campaign back on the lists.
func (s *Service) Unarchive(ctx context.Context, actor access.Actor, campaignID int64) error {
	return s.editListing(ctx, actor, campaignID, "campaign_unarchive", func(c *model.Campaign) error {
		c.Archived = false
		return nil
	})
}

// RefuseArchiving says why a campaign can't be archived, or returns nil.
func RefuseArchiving(c *model.Campaign, now time.Time) error {
	switch {
	case c.Draft:
		return problem.New(problem.Conflict, "archive_draft")
	case c.StageAt(now) == model.StageRunning:
		return problem.New(problem.Conflict, "archive_running", "Last", c.Last.String())
	default:
		return nil
	}
}

func (s *Service) editListing(ctx context.Context, actor access.Actor, id int64, action string, change func(*model.Campaign) error) error {
	if err := actor.RequireAdministrator(); err != nil {
		return err
	}
	return s.Editor.Edit(ctx, Edit{CampaignID: id, Actor: actor, Action: action, AfterFinal: true}, func(tx *EditTx) error {
		after := *tx.Campaign
		if err := change(&after); err != nil {
			return err
		}
		tx.Detail = after.Slug
		tx.SkipAudit = after.Draft == tx.Campaign.Draft && after.Archived == tx.Campaign.Archived
		if err := tx.SaveListing(ctx, after); err != nil {
			return fmt.Errorf("saving the campaign: %w", err)
		}
		return nil
	})
}
