package campaigns

import (
	"context"
	"errors"
	"fmt"

	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/services/platform/input"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

// studentsPerCommit keeps a deletion's transactions short, so that other campaigns' check-ins get a turn.
const studentsPerCommit = 200

// Deletable reports whether a campaign may be deleted.
func (s *Service) Deletable(ctx context.Context, campaign *model.Campaign) (bool, error) {
	return deletable(ctx, s.DB.Queries, campaign)
}

// deletable keeps final results, which outlive the entries that a purge deletes.
func deletable(ctx context.Context, q store.Queries, campaign *model.Campaign) (bool, error) {
	if campaign.Draft {
		return true, nil
	}
	used, err := q.HasEntries(ctx, campaign.ID)
	if err != nil {
		return false, fmt.Errorf("looking for entries: %w", err)
	}
	return !used && !campaign.Final(), nil
}

// Delete removes a draft, or a campaign without entries, with all that belongs to it. To confirm, staff type its slug.
// The campaign is out of reach from the first commit on. If a store fails after that, Delete reports
// that it hasn't finished, and FinishDeletions goes on.
func (s *Service) Delete(ctx context.Context, actor access.Actor, campaignID int64, typed string) (finished bool, err error) {
	if err := actor.RequireAdministrator(); err != nil {
		return false, err
	}
	edit := Edit{CampaignID: campaignID, Actor: actor, AfterFinal: true, Roster: true} // a copy may still be reading its students
	err = s.Editor.Edit(ctx, edit, func(tx *EditTx) error {
		switch allowed, err := deletable(ctx, tx.Queries, tx.Campaign); {
		case err != nil:
			return err
		case !allowed:
			return problem.New(problem.Conflict, "delete_has_entries")
		case input.Narrow(typed) != tx.Campaign.Slug:
			return problem.InField("delete_slug", "purge_unconfirmed", "Slug", tx.Campaign.Slug)
		}
		if err := tx.BeginDeletion(ctx, campaignID); err != nil {
			return fmt.Errorf("deleting the campaign: %w", err)
		}
		// The campaign's own audit entries go with it, so this one belongs to the site.
		tx.SkipAudit = true
		return tx.Audit(ctx, actor.AuditEntry(s.Now(), "campaign_delete", 0, tx.Campaign.Slug+": "+tx.Campaign.Title))
	})
	if err != nil {
		return false, err
	}
	return s.finishDeletion(context.WithoutCancel(ctx), campaignID) == nil, nil
}

// FinishDeletions resumes the deletions that a restart or a failing store has interrupted.
func (s *Service) FinishDeletions(ctx context.Context) error {
	var failures []error
	for _, campaign := range *s.Catalog.deleting.Load() {
		failures = append(failures, s.finishDeletion(ctx, campaign.ID))
	}
	return errors.Join(failures...)
}

func (s *Service) finishDeletion(ctx context.Context, id int64) error {
	pacer := s.DB.Pacer()
	for left := true; left; {
		err := pacer.Write(ctx, func(tx *store.Tx) (err error) {
			if err := lockIfLeft(ctx, tx, id); err != nil {
				return err
			}
			if err := tx.PurgeStudents(ctx, id, studentsPerCommit); err != nil {
				return err
			}
			left, err = tx.HasStudents(ctx, id)
			return err
		})
		if err != nil {
			return fmt.Errorf("deleting a campaign's students: %w", err)
		}
	}
	// The campaign's row goes last, since it is what makes the job try again.
	if err := s.DropBoards(ctx, id); err != nil {
		return fmt.Errorf("deleting a campaign's boards: %w", err)
	}
	return s.Catalog.Write(ctx, func(tx *store.Tx) error {
		if err := lockIfLeft(ctx, tx, id); err != nil {
			return err
		}
		return tx.EndDeletion(ctx, id)
	})
}

// lockIfLeft makes Delete and the job take turns. The other may have finished already.
func lockIfLeft(ctx context.Context, tx *store.Tx, id int64) error {
	if _, err := tx.LockCampaign(ctx, id); !errors.Is(err, store.ErrNotFound) { //nolint:forbidigo // the Editor refuses it by now
		return err
	}
	return nil
}
