package campaigns

import (
	"context"
	"errors"
	"fmt"
	"time"

	"daka/services/core/access"
	"daka/services/core/bulk"
	"daka/services/domain/model"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

// Editor is the one way for staff to change a campaign. It checks no permissions; each use case does that.
type Editor struct {
	Catalog *Catalog
	Bulk    *bulk.Service
	Now     func() time.Time
}

// Edit describes a change. With no option set, it is refused once the results are final.
type Edit struct {
	CampaignID int64
	Actor      access.Actor
	Action     string // the audit log's name for the edit

	AfterFinal   bool // allow the edit even when the results are final
	UnlessFrozen bool // refuse the edit while the boards are frozen, since it would move them
	Roster       bool // the edit changes schools or classes, or merges students, so planned imports must be planned again
	KeepRevision bool // don't raise the revision, since no public page or result shows the edit
}

// EditTx is the transaction of an edit. The change function fills in the fields for the audit entry.
type EditTx struct {
	*store.Tx
	Campaign *model.Campaign // as it was when it was locked

	Detail    string // never a student's name
	StudentID int64
	Reason    string // as staff typed it
	SkipAudit bool   // nothing changed, or the change wrote its own audit entries
}

// DistrictRenamed lets all that knows a district by its name follow it, including the number of its printed certificates.
func (tx *EditTx) DistrictRenamed(ctx context.Context, was, now string) error {
	tx.Campaign.CertifiedDistricts = tx.Campaign.CertifiedDistricts.Renamed(was, now)
	if err := tx.SaveEnding(ctx, *tx.Campaign); err != nil {
		return err
	}
	return tx.FollowDistrict(ctx, tx.Campaign.ID, was, now)
}

// Edit finishes pending imports, and runs change under the campaign's lock. It then raises the campaign's revision, which
// outdates its pages and stops results from being confirmed unseen, writes the audit entry, and reloads the catalog.
func (e *Editor) Edit(ctx context.Context, edit Edit, change func(tx *EditTx) error) error {
	if err := e.finishImports(ctx, edit); err != nil {
		return fmt.Errorf("finishing imports: %w", err)
	}
	return e.Catalog.Write(ctx, func(tx *store.Tx) error { return e.EditIn(ctx, tx, edit, change) })
}

// finishImports makes most edits wait only for their own campaign. A change to the roster waits for all,
// since a copy into another campaign may still be reading this one's students.
func (e *Editor) finishImports(ctx context.Context, edit Edit) error {
	if edit.Roster {
		return e.Bulk.Finish(ctx)
	}
	return e.Bulk.FinishCampaign(ctx, edit.CampaignID)
}

// EditIn is Edit inside the transaction that commits an import. That transaction must hold no lock yet: the campaign's comes
// first.
func (e *Editor) EditIn(ctx context.Context, tx *store.Tx, edit Edit, change func(tx *EditTx) error) error {
	campaign, err := tx.LockCampaign(ctx, edit.CampaignID) //nolint:forbidigo // this is the one way
	if errors.Is(err, store.ErrNotFound) || campaign.Deleting {
		return NotFound()
	}
	if err != nil {
		return fmt.Errorf("locking the campaign: %w", err)
	}
	if err := edit.refusal(&campaign, e.Now()); err != nil {
		return err
	}
	if edit.Roster {
		if err := bulk.LockRoster(ctx, tx, campaign.ID); err != nil {
			return err
		}
	}
	editing := &EditTx{Tx: tx, Campaign: &campaign}
	if err := change(editing); err != nil {
		return err
	}
	if !edit.KeepRevision {
		if err := tx.Edited(ctx, campaign.ID, store.ContentEdit()); err != nil {
			return fmt.Errorf("raising the campaign's revision: %w", err)
		}
	}
	if editing.SkipAudit {
		return nil
	}
	entry := edit.Actor.AuditEntry(e.Now(), edit.Action, campaign.ID, editing.Detail)
	entry.StudentID = editing.StudentID
	if editing.Reason != "" {
		return tx.AuditWithReason(ctx, entry, editing.Reason)
	}
	return tx.Audit(ctx, entry)
}

func (edit Edit) refusal(campaign *model.Campaign, now time.Time) error {
	if !edit.AfterFinal {
		if err := RefuseIfFinal(campaign); err != nil {
			return err
		}
	}
	if edit.UnlessFrozen {
		return RefuseIfFrozen(campaign, now)
	}
	return nil
}

// Editable reports whether a campaign accepts edits that could move its results. The Editor and the staff pages both use it,
// so that no page offers an edit that would be refused.
func Editable(campaign *model.Campaign) bool { return !campaign.Final() }

// RefuseIfFinal is Editable as an error, for previews, and for edits that only sometimes move a result.
func RefuseIfFinal(campaign *model.Campaign) error {
	if !Editable(campaign) {
		return problem.New(problem.Conflict, whyFinal(campaign))
	}
	return nil
}

// whyFinal returns the message key of a refusal by final results, which can be reopened only until the purge.
func whyFinal(campaign *model.Campaign) string {
	if campaign.Purged() {
		return "final_for_good"
	}
	return "results_final"
}

// RefuseIfPurged refuses to list or count students whom a purge has deleted, since the answer would be that nobody took part.
func RefuseIfPurged(campaign *model.Campaign) error {
	if campaign.Purged() {
		return problem.New(problem.Conflict, "records_purged")
	}
	return nil
}

// RefuseIfFrozen refuses a change that would move frozen boards.
func RefuseIfFrozen(campaign *model.Campaign, now time.Time) error {
	if campaign.FrozenBy(now) {
		return problem.New(problem.Conflict, "frozen")
	}
	return nil
}

// RefuseIfClassesFrozen refuses to move credits between classes while a frozen board would show that.
func RefuseIfClassesFrozen(campaign *model.Campaign, now time.Time) error {
	if campaign.Audiences.Classes == model.BoardOff && len(campaign.Divisions) == 0 {
		return nil
	}
	return RefuseIfFrozen(campaign, now)
}
