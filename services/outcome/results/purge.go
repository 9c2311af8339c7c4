package results

import (
	"context"
	"errors"
	"time"

	"daka/services/activity/rewards"
	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/platform/input"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

// A student takes a month of entries along, so few fit in a short transaction.
const studentsPerCommit = 50

// Purge decides that a campaign's personal data goes. Nothing of it is public from then on, and
// FinishPurges deletes it. To confirm, staff type the campaign's slug.
func (s *Service) Purge(ctx context.Context, actor access.Actor, campaignID int64, typed string) error {
	if err := actor.RequireAdministrator(); err != nil {
		return err
	}
	edit := campaigns.Edit{CampaignID: campaignID, Actor: actor, Action: "results_purge", AfterFinal: true}
	return s.Editor.Edit(ctx, edit, func(tx *campaigns.EditTx) error {
		campaign := tx.Campaign
		switch {
		case !campaign.Final():
			return errNotFinal()
		case input.Narrow(typed) != campaign.Slug:
			return problem.InField("purge", "purge_unconfirmed", "Slug", campaign.Slug)
		case campaign.Purged(): // and the report that was kept must stay
			return nil
		}
		campaign.PurgedAt = s.Now().UnixMilli()
		if err := beginPurge(ctx, tx.Tx, campaignID); err != nil {
			return err
		}
		return tx.SaveEnding(ctx, *campaign)
	})
}

// beginPurge deletes what a purge can't leave to FinishPurges.
func beginPurge(ctx context.Context, tx *store.Tx, campaignID int64) error {
	for _, step := range []func(context.Context, int64) error{tx.NotePurge, tx.PurgeLeaders, tx.DropPrecomputed, tx.ForgetReasons} {
		if err := step(ctx, campaignID); err != nil {
			return err
		}
	}
	return nil
}

// PurgeAgain is Purge for a restored campaign with final results, which was purged after its backup.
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

// PurgeUnconfirmed is PurgeAgain for a backup that is older than the final results too.
// Only final results can stand without their students, so it leaves an empty campaign.
func PurgeUnconfirmed(ctx context.Context, tx *store.Tx, campaignID int64, now time.Time) (err error) {
	if err := beginPurge(ctx, tx, campaignID); err != nil {
		return err
	}
	for left := true; left; {
		if left, err = purgeSome(ctx, tx, campaignID, now); err != nil {
			return err
		}
	}
	if err := tx.Edited(ctx, campaignID, store.ContentEdit()); err != nil {
		return err
	}
	return tx.Edited(ctx, campaignID, store.HistoryEdit())
}

// PurgedCopiesExpire returns when the last scheduled backup that holds a purged campaign's students is gone. It is zero without any.
func (s *Service) PurgedCopiesExpire(ctx context.Context, campaign *model.Campaign) (time.Time, error) {
	if !campaign.Purged() {
		return time.Time{}, nil
	}
	at, err := s.DB.PurgedCopiesExpireAt(ctx, campaign.ID)
	if err != nil || at == 0 {
		return time.Time{}, err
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

// FinishPurges deletes what is left of purged campaigns' students. It goes on after a restart.
func (s *Service) FinishPurges(ctx context.Context) error {
	for _, campaign := range s.Catalog.All() {
		left, err := s.Purging(ctx, campaign)
		if left {
			// A copy may still be carrying its children over.
			err = errors.Join(s.Imports.Finish(ctx), s.Reports.Keep(ctx, campaign.ID))
		}
		for pacer := s.DB.Pacer(); left && err == nil; {
			err = pacer.Write(ctx, func(tx *store.Tx) (err error) {
				left, err = purgeSome(ctx, tx, campaign.ID, s.Now())
				return err
			})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// purgeSome takes the students last, since their absence is what says that a purge is done.
func purgeSome(ctx context.Context, tx *store.Tx, campaignID int64, now time.Time) (left bool, err error) {
	if _, err := tx.LockCampaign(ctx, campaignID); err != nil { //nolint:forbidigo // a job
		return false, err
	}
	if left, err = tx.PurgePlacings(ctx, campaignID, placingsPerCommit); left || err != nil {
		return left, err
	}
	waiting, err := tx.StudentsAwaitingPickUp(ctx, campaignID, studentsPerCommit)
	for i := 0; i < len(waiting) && err == nil; i++ {
		err = rewards.Release(ctx, tx, waiting[i], now)
	}
	if len(waiting) > 0 || err != nil {
		return true, err
	}
	if err := tx.PurgeStudents(ctx, campaignID, studentsPerCommit); err != nil {
		return false, err
	}
	if left, err = tx.HasStudents(ctx, campaignID); left || err != nil {
		return left, err
	}
	if err := tx.NotePurge(ctx, campaignID); err != nil {
		return false, err
	}
	return false, tx.Edited(ctx, campaignID, store.RosterEdit())
}
