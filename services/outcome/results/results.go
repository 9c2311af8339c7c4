// Package results closes a campaign: appeals, awards, the prize draw, the final snapshot, certificates and the purge.
// Start at Service.Announce and Service.Confirm.
package results

import (
	"context"
	"fmt"
	"strconv"
	"time"

	"daka/services/activity/tasks"
	"daka/services/boards/rankings"
	"daka/services/core/access"
	"daka/services/core/bulk"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/outcome/bulletin"
	"daka/services/outcome/report"
	"daka/services/outcome/review"
	"daka/services/platform/editconflict"
	"daka/services/platform/input"
	"daka/services/platform/problem"
	"daka/services/platform/secret"
	"daka/services/storage/store"
)

// Service closes campaigns.
type Service struct {
	DB        *store.DB
	Keys      *secret.Keys
	Catalog   *campaigns.Catalog
	Bulk      *bulk.Service
	Rankings  *rankings.Reader
	Editor    *campaigns.Editor
	Now       func() time.Time
	Review    *review.Service
	Reports   *report.Service
	Bulletins *bulletin.Service
	Tasks     *tasks.Service
	Cache     Cache
}

func (s *Service) requireProvisional(campaign *model.Campaign) error {
	if err := campaigns.RefuseIfFinal(campaign); err != nil {
		return err
	}
	if campaign.StageAt(s.Now()) != model.StageProvisional {
		return problem.New(problem.Conflict, "results_not_provisional")
	}
	return nil
}

// AppealForm returns the form values for the last day for appeals.
func AppealForm(campaign *model.Campaign) editconflict.Values {
	if campaign.AppealUntil == 0 {
		return editconflict.Values{"appeal_until": ""}
	}
	return editconflict.Values{"appeal_until": campaign.AppealUntil.String()}
}

// Announce publishes provisional results, or moves the last day for appeals.
func (s *Service) Announce(ctx context.Context, actor access.Actor, campaignID int64, lastDay string) error {
	if err := actor.RequireAdministrator(); err != nil {
		return err
	}
	edit := campaigns.Edit{CampaignID: campaignID, Actor: actor, Action: "results_announce"}
	return s.Editor.Edit(ctx, edit, func(tx *campaigns.EditTx) error {
		campaign := tx.Campaign
		if campaign.StageAt(s.Now()) == model.StageRunning {
			return problem.New(problem.Conflict, "results_running")
		}
		if err := editconflict.Check(ctx, AppealForm(campaign)); err != nil {
			return err
		}
		var check input.Checker
		campaign.AppealUntil = check.Day("appeal_until", lastDay)
		if len(check.Problems) == 0 && campaign.AppealUntil < campaign.Today(s.Now()) {
			check.Fail("appeal_until", "results_appeal_past")
		}
		if err := check.Problems.Err(); err != nil {
			return err
		}
		tx.Detail = campaign.AppealUntil.String()
		return goLive(ctx, tx.Tx, campaign)
	})
}

// goLive saves a campaign with provisional results, and switches its boards to live so that they show each correction.
func goLive(ctx context.Context, tx *store.Tx, campaign *model.Campaign) error {
	campaign.Publishing, campaign.FrozenAt = model.PublishLive, 0
	if err := tx.UpdateCampaign(ctx, *campaign); err != nil {
		return fmt.Errorf("switching the boards to live: %w", err)
	}
	return tx.SaveEnding(ctx, *campaign)
}

// FinishDays returns how many days make a finisher.
func FinishDays(campaign *model.Campaign) int { return campaign.FinisherDays() }

// FinishersForm returns the form values for the number of days that make a finisher.
func FinishersForm(campaign *model.Campaign) editconflict.Values {
	return editconflict.Values{"finish_days": strconv.Itoa(FinishDays(campaign))}
}

// SetFinishDays sets how many days make a finisher.
func (s *Service) SetFinishDays(ctx context.Context, actor access.Actor, campaignID int64, days string) error {
	if err := actor.RequireAdministrator(); err != nil {
		return err
	}
	edit := campaigns.Edit{CampaignID: campaignID, Actor: actor, Action: "results_finish_days"}
	return s.Editor.Edit(ctx, edit, func(tx *campaigns.EditTx) error {
		campaign := tx.Campaign
		if err := editconflict.Check(ctx, FinishersForm(campaign)); err != nil {
			return err
		}
		var check input.Checker
		campaign.FinishDays = check.Number("finish_days", days, 1, int(campaign.Last-campaign.First+1))
		if err := check.Problems.Err(); err != nil {
			return err
		}
		tx.Detail = strconv.Itoa(campaign.FinishDays)
		return tx.SaveEnding(ctx, *campaign)
	})
}
