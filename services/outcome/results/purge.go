package results

import (
	"context"
	"fmt"
	"time"

	"daka/services/activity/rewards"
	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/outcome/bulletin"
	"daka/services/platform/input"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

// studentsPerCommit is small to keep transactions short: each student is deleted with about a month of entries.
const studentsPerCommit = 50

// Purge starts the deletion of a campaign's personal data. None of the data is public from then on, and FinishPurges deletes it. To
// confirm, staff type the campaign's slug.
func (s *Service) Purge(ctx context.Context, actor access.Actor, campaignID int64, typed string) error {
	if err := actor.RequireAdministrator(); err != nil {
		return err
	}
	if err := s.settleBulletins(ctx, campaignID, typed); err != nil {
		return err
	}
	edit := campaigns.Edit{CampaignID: campaignID, Actor: actor, Action: "results_purge", AfterFinal: true}
	return s.Editor.Edit(ctx, edit, func(tx *campaigns.EditTx) error {
		campaign := tx.Campaign
		if err := refusePurge(campaign, typed); err != nil {
			return err
		}
		if campaign.Purged() { // a second beginPurge would drop the stored report
			return nil
		}
		campaign.PurgedAt = s.Now().UnixMilli()
		if err := beginPurge(ctx, tx.Tx, campaignID); err != nil {
			return err
		}
		return tx.SaveEnding(ctx, *campaign)
	})
}

// refusePurge returns an error unless the results are final, and staff typed the campaign's slug.
func refusePurge(campaign *model.Campaign, typed string) error {
	switch {
	case !campaign.Final():
		return errNotFinal()
	case input.Narrow(typed) != campaign.Slug:
		return problem.InField("purge", "purge_unconfirmed", "Slug", campaign.Slug)
	default:
		return nil
	}
}

// settleBulletins stores the automatic editions while the check-ins that they count are still there. It refuses the purge
// while a correction waits for an editor, since none can be made afterwards.
func (s *Service) settleBulletins(ctx context.Context, campaignID int64, typed string) error {
	campaign, err := s.Catalog.ByID(ctx, campaignID)
	if err != nil {
		return err
	}
	if err := refusePurge(campaign, typed); err != nil {
		return err
	}
	if err := s.Bulletins.SettleAfresh(ctx, campaign); err != nil {
		return fmt.Errorf("storing the bulletins: %w", err)
	}
	queue, err := bulletin.QueueOf(ctx, s.DB.Queries, campaign, s.Now())
	if err != nil {
		return err
	}
	if len(queue.Outdated) > 0 {
		return problem.InField("purge", "purge_outdated_bulletins", "Count", len(queue.Outdated))
	}
	return nil
}

// beginPurge records the purge, and deletes the data that can't wait for FinishPurges.
func beginPurge(ctx context.Context, tx *store.Tx, campaignID int64) error {
	steps := []func(context.Context, int64) error{
		tx.NotePurge, tx.PurgeLeaders, tx.DropPrecomputed, tx.ForgetReasons, tx.PurgeNotices, tx.PurgeJoinRequests, tx.PurgeTeacherRequests,
	}
	for _, step := range steps {
		if err := step(ctx, campaignID); err != nil {
			return err
		}
	}
	return nil
}

// PurgeAgain repeats a purge during a restore, for a campaign whose results are final in the backup.
func PurgeAgain(ctx context.Context, tx *store.Tx, campaign model.Campaign, at int64) error {
	campaign.PurgedAt = at
	if err := beginPurge(ctx, tx, campaign.ID); err != nil {
		return err
	}
	if err := tx.SaveEnding(ctx, campaign); err != nil {
		return err
	}
	return tx.Edited(ctx, campaign.ID, store.ContentEdit())
}

// PurgeUnconfirmed is PurgeAgain for a backup taken before the results were final.
// Only final results survive without their students, so it leaves an empty campaign.
func PurgeUnconfirmed(ctx context.Context, tx *store.Tx, campaignID int64, now time.Time) (err error) {
	if err := beginPurge(ctx, tx, campaignID); err != nil {
		return err
	}
	for left := true; left; {
		if left, err = purgeBatch(ctx, tx, campaignID, now); err != nil {
			return err
		}
	}
	if err := tx.Edited(ctx, campaignID, store.ContentEdit()); err != nil {
		return err
	}
	return tx.Edited(ctx, campaignID, store.HistoryEdit())
}

// PurgedCopiesExpire returns when the last scheduled backup with a purged campaign's students expires, or zero if there is none.
func (s *Service) PurgedCopiesExpire(ctx context.Context, campaign *model.Campaign) (time.Time, error) {
	if !campaign.Purged() {
		return time.Time{}, nil
	}
	at, err := s.DB.PurgedCopiesExpireAt(ctx, campaign.ID)
	if err != nil {
		return time.Time{}, err
	}
	if at == 0 {
		return time.Time{}, nil
	}
	return time.UnixMilli(at), nil
}

// Purging reports whether a purge has begun, and has students left to delete.
func (s *Service) Purging(ctx context.Context, campaign *model.Campaign) (bool, error) {
	if !campaign.Purged() {
		return false, nil
	}
	return s.DB.HasStudents(ctx, campaign.ID)
}

// FinishPurges deletes the remaining students of purged campaigns. It resumes after a restart.
func (s *Service) FinishPurges(ctx context.Context) error {
	for _, campaign := range s.Catalog.All() {
		if err := s.finishPurge(ctx, campaign); err != nil {
			return fmt.Errorf("purging %s: %w", campaign.Slug, err)
		}
	}
	return nil
}

func (s *Service) finishPurge(ctx context.Context, campaign *model.Campaign) error {
	left, err := s.Purging(ctx, campaign)
	if err != nil {
		return err
	}
	if !left {
		return nil
	}
	// A copy of the campaign may still be enrolling these children.
	if err := s.Bulk.Finish(ctx); err != nil {
		return fmt.Errorf("finishing imports: %w", err)
	}
	if err := s.Reports.Keep(ctx, campaign.ID); err != nil {
		return fmt.Errorf("storing the report: %w", err)
	}
	if err := s.Tasks.KeepShares(ctx, campaign.ID); err != nil {
		return fmt.Errorf("storing the shares of right answers: %w", err)
	}
	pacer := s.DB.Pacer()
	for left {
		err := pacer.Write(ctx, func(tx *store.Tx) (err error) {
			left, err = purgeBatch(ctx, tx, campaign.ID, s.Now())
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// purgeBatch deletes one batch, and reports whether more is left. Students go last, since their absence marks the purge as done.
func purgeBatch(ctx context.Context, tx *store.Tx, campaignID int64, now time.Time) (left bool, err error) {
	if _, err := tx.LockCampaign(ctx, campaignID); err != nil { //nolint:forbidigo // a job
		return false, fmt.Errorf("locking the campaign: %w", err)
	}
	if left, err = tx.PurgePlacings(ctx, campaignID, placingsPerCommit); err != nil {
		return false, fmt.Errorf("deleting placings: %w", err)
	}
	if left {
		return true, nil
	}
	waiting, err := tx.StudentsAwaitingPickUp(ctx, campaignID, studentsPerCommit)
	if err != nil {
		return false, fmt.Errorf("finding waiting claims: %w", err)
	}
	for _, student := range waiting {
		if err := rewards.Release(ctx, tx, student, now); err != nil {
			return false, fmt.Errorf("cancelling waiting claims: %w", err)
		}
	}
	if len(waiting) > 0 {
		return true, nil
	}
	if err := tx.PurgeStudents(ctx, campaignID, studentsPerCommit); err != nil {
		return false, fmt.Errorf("deleting students: %w", err)
	}
	if left, err = tx.HasStudents(ctx, campaignID); err != nil {
		return false, fmt.Errorf("checking for remaining students: %w", err)
	}
	if left {
		return true, nil
	}
	if err := tx.NotePurge(ctx, campaignID); err != nil {
		return false, fmt.Errorf("adding the restore note: %w", err)
	}
	return false, tx.Edited(ctx, campaignID, store.RosterEdit())
}
