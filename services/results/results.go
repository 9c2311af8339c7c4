// Package results closes a campaign: appeals, awards, lots, the final snapshot, certificates and the purge.
package results

import (
	"context"
	"strconv"
	"time"

	"daka/services/access"
	"daka/services/campaigns"
	"daka/services/imports"
	"daka/services/input"
	"daka/services/problem"
	"daka/services/rankings"
	"daka/services/report"
	"daka/services/review"
	"daka/services/secret"
	"daka/services/stale"
	"daka/services/store"
	"daka/services/tasks"
)

// Service closes campaigns.
type Service struct {
	DB       *store.DB
	Keys     *secret.Keys
	Catalog  *campaigns.Catalog
	Imports  *imports.Service
	Rankings *rankings.Reader
	Now      func() time.Time
	Review   *review.Service
	Reports  *report.Service
	Tasks    *tasks.Service
}

// step changes a locked campaign's ending, and returns what the audit log is to say of it.
type step func(tx *store.Tx, campaign *store.Campaign) (detail string, err error)

// act takes one of an administrator's steps, which every public page then shows.
func (s *Service) act(ctx context.Context, actor access.Actor, campaignID int64, action string, take step) error {
	return s.actWithReason(ctx, actor, campaignID, action, "", take)
}

// actWithReason is act with the reason that the administrator typed, if the step needs one.
func (s *Service) actWithReason(ctx context.Context, actor access.Actor, campaignID int64, action, reason string, take step) error {
	if err := actor.RequireAdministrator(); err != nil {
		return err
	}
	return s.Catalog.Write(ctx, func(tx *store.Tx) error {
		campaign, err := tx.LockCampaign(ctx, campaignID)
		if err != nil {
			return err
		}
		detail, err := take(tx, &campaign)
		if err != nil {
			return err
		}
		if err := tx.SaveEnding(ctx, campaign); err != nil {
			return err
		}
		if err := tx.Edited(ctx, campaignID, store.ContentEdit()); err != nil {
			return err
		}
		entry := actor.Did(s.Now(), action, campaignID, detail)
		if reason != "" {
			return tx.AuditWithReason(ctx, entry, reason)
		}
		return tx.Audit(ctx, entry)
	})
}

// beforeFinal is act for a step that final results rule out.
func (s *Service) beforeFinal(ctx context.Context, actor access.Actor, campaignID int64, action string, take step) error {
	return s.act(ctx, actor, campaignID, action, func(tx *store.Tx, campaign *store.Campaign) (string, error) {
		if err := campaigns.RefuseIfFinal(campaign); err != nil {
			return "", err
		}
		return take(tx, campaign)
	})
}

func (s *Service) requireProvisional(campaign *store.Campaign) error {
	if err := campaigns.RefuseIfFinal(campaign); err != nil || campaign.StageAt(s.Now()) == store.Provisional {
		return err
	}
	return problem.New(problem.Conflict, "results_not_provisional")
}

// AppealForm returns the last day for appeals, for editing.
func AppealForm(campaign *store.Campaign) stale.Values {
	if campaign.AppealUntil == 0 {
		return stale.Values{"appeal_until": ""}
	}
	return stale.Values{"appeal_until": campaign.AppealUntil.String()}
}

// Announce publishes provisional results, or moves the last day for appeals.
func (s *Service) Announce(ctx context.Context, actor access.Actor, campaignID int64, lastDay string) error {
	return s.beforeFinal(ctx, actor, campaignID, "results_announce", func(tx *store.Tx, campaign *store.Campaign) (string, error) {
		if campaign.StageAt(s.Now()) == store.Running {
			return "", problem.New(problem.Conflict, "results_running")
		}
		if err := stale.Check(ctx, AppealForm(campaign)); err != nil {
			return "", err
		}
		var check input.Checker
		campaign.AppealUntil = check.Day("appeal_until", lastDay)
		if len(check.Problems) == 0 && campaign.AppealUntil < campaign.Today(s.Now()) {
			check.Fail("appeal_until", "results_appeal_past")
		}
		if err := check.Problems.Err(); err != nil {
			return "", err
		}
		return campaign.AppealUntil.String(), goLive(ctx, tx, campaign)
	})
}

// goLive makes the boards of provisional results show each correction.
func goLive(ctx context.Context, tx *store.Tx, campaign *store.Campaign) error {
	campaign.Publishing, campaign.FrozenAt = store.Live, 0
	return tx.UpdateCampaign(ctx, *campaign)
}

// FinishDays returns how many days make a finisher.
func FinishDays(campaign *store.Campaign) int { return campaign.FinisherDays() }

// FinishersForm returns the same for editing.
func FinishersForm(campaign *store.Campaign) stale.Values {
	return stale.Values{"finish_days": strconv.Itoa(FinishDays(campaign))}
}

// SetFinishDays says how many days make a finisher.
func (s *Service) SetFinishDays(ctx context.Context, actor access.Actor, campaignID int64, days string) error {
	return s.beforeFinal(ctx, actor, campaignID, "results_finish_days", func(_ *store.Tx, campaign *store.Campaign) (string, error) {
		if err := stale.Check(ctx, FinishersForm(campaign)); err != nil {
			return "", err
		}
		var check input.Checker
		campaign.FinishDays = check.Number("finish_days", days, 1, int(campaign.Last-campaign.First+1))
		return strconv.Itoa(campaign.FinishDays), check.Problems.Err()
	})
}
