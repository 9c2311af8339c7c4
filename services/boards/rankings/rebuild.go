package rankings

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"daka/services/core/access"
	"daka/services/core/ledger"
	"daka/services/domain/model"
	"daka/services/storage/boardstore"
	"daka/services/storage/store"
)

const (
	// How long to wait for a campaign's lock. A job waits out a refresh, but not another server's rebuild. A command waits for
	// both.
	jobWait     = 2 * time.Second
	commandWait = 5 * time.Minute
)

// RollDays is the roll_day job. It moves boards whose day has ended on to the next day, which is when the reset rule takes
// effect. Until then it queries no store, so it can run often.
func (u *Updater) RollDays(ctx context.Context) error {
	return u.eachCampaign(func(campaign *model.Campaign) error {
		cutoff, asOf := campaign.PublishedCutoff(u.Now())
		if known := u.Rankings.lastSeen(campaign.ID); known != nil && known.Cutoff == cutoff && known.Midnight == lastMidnight(campaign, asOf) {
			return nil
		}
		return u.repairIf(ctx, campaign, newDay)
	})
}

// Repair is the rebuild job. It remakes boards that were never built, were lost, or follow old settings. It also retires the
// boards of campaigns whose results are final.
func (u *Updater) Repair(ctx context.Context) error {
	repairErr := u.eachCampaign(func(campaign *model.Campaign) error { return u.repairIf(ctx, campaign, unbuilt, lost, changed) })
	retireErr := u.retireFinal(ctx) // one campaign's failure mustn't hold up another's retirement
	return errors.Join(repairErr, retireErr, u.dropVanished(ctx))
}

// repairIf brings a campaign's boards up to date if their condition is one of due. It takes the cheapest way that works:
// advance from the stored scores, recover from the checkpoints, or rebuild from the whole ledger.
func (u *Updater) repairIf(ctx context.Context, campaign *model.Campaign, due ...Condition) error {
	// This first inspection takes no lock, so it can be wrong. withLock inspects again.
	s, err := u.inspect(ctx, *campaign)
	if err != nil {
		return err
	}
	if !slices.Contains(due, s.condition) {
		return nil
	}
	return u.withLock(ctx, campaign.ID, jobWait, func(ctx context.Context, s inspection) error {
		switch {
		case !slices.Contains(due, s.condition):
			return nil
		case (s.condition == newDay || s.condition == changed) && basisOf(s.head).canAdvanceTo(s.basis):
			// Damaged scores would fail again on a retry, so fall through to a rebuild.
			if err := u.advance(ctx, s); !errors.Is(err, boardstore.ErrDamaged) {
				return err
			}
		case s.condition == lost && s.hasCheckpoints():
			if err := u.recoverBoards(ctx, s); !errors.Is(err, boardstore.ErrDamaged) {
				return err
			}
		}
		return u.rebuild(ctx, s, nil)
	})
}

// RequestRebuild asks for a rebuild, which the next free server carries out.
func (u *Updater) RequestRebuild(ctx context.Context, actor access.Actor, campaignID int64) error {
	if err := actor.RequireAdministrator(); err != nil {
		return err
	}
	return u.DB.Write(ctx, func(tx *store.Tx) error {
		if err := tx.Edited(ctx, campaignID, store.HistoryEdit()); err != nil {
			return err
		}
		return tx.Audit(ctx, actor.AuditEntry(u.Now(), "rebuild", campaignID, ""))
	})
}

// Rebuild rebuilds one campaign's boards now, whatever their condition. Final results have none.
func (u *Updater) Rebuild(ctx context.Context, campaignID int64, progress ledger.Progress) error {
	return u.withLock(ctx, campaignID, commandWait, func(ctx context.Context, s inspection) error {
		if s.condition == retired {
			return u.retire(ctx, s)
		}
		return u.rebuild(ctx, s, progress)
	})
}

// rebuild scores the whole ledger into a new generation and new period snapshots, and publishes them in one step. It clears
// no change marker, so the refresh job applies the changes that arrive meanwhile to the new generation.
func (u *Updater) rebuild(ctx context.Context, s inspection, progress ledger.Progress) error {
	head, err := u.nextHead(ctx, s)
	if err != nil {
		return err
	}
	s.SnapshotGeneration = head.Generation
	head.Layout = s.layout()
	builder, err := boardstore.Begin(ctx, u.Boards, head)
	if err != nil {
		return fmt.Errorf("beginning a generation: %w", err)
	}
	snapshots := u.newSnapshotWriter(s.plan, s.closed, head).withCheckpoints()
	err = ledger.Scan(ctx, u.DB.Queries, head.Campaign, progress, func(ledgers []model.Ledger) error {
		allScores := make(map[int64]boardstore.StudentScores, len(ledgers))
		for _, ledger := range ledgers {
			student := s.fromLedger(ledger)
			if err := snapshots.add(ctx, ledger.StudentID, student); err != nil {
				return err
			}
			allScores[ledger.StudentID] = student.StudentScores
		}
		return builder.Add(ctx, allScores)
	})
	if err != nil {
		return fmt.Errorf("scoring the ledger: %w", err)
	}
	outdated, err := u.outdated(ctx, s)
	if err != nil {
		return err
	}
	if outdated {
		return nil
	}
	err = snapshots.finish(ctx, func(tx *store.Tx) error {
		if err := tx.FinishSnapshotSet(ctx, s.snapshotSet()); err != nil {
			return err
		}
		return tx.LabelCheckpoints(ctx, s.snapshotSet(), s.checkpointsLabel())
	})
	if err != nil {
		return fmt.Errorf("finishing the period snapshots: %w", err)
	}
	return u.publish(ctx, s.plan, builder)
}

// recoverBoards remakes lost boards from the checkpoints and the current day's entries, and keeps the period snapshots.
// It takes less than half the time of a rebuild.
func (u *Updater) recoverBoards(ctx context.Context, s inspection) error {
	head, err := u.nextHead(ctx, s)
	if err != nil {
		return err
	}
	if head.Generation != max(s.state.Generation, s.head.Generation)+1 {
		return boardstore.ErrFenced // another writer has run since the inspection, and may have replaced the checkpoints
	}
	head.Layout = s.layout()
	builder, err := boardstore.Begin(ctx, u.Boards, head)
	if err != nil {
		return fmt.Errorf("beginning a generation: %w", err)
	}
	read := func(ctx context.Context, ids []int64) (map[int64]boardstore.StudentScores, error) {
		tails, err := u.checkpointsOf(ctx, s.plan, ids)
		if err != nil {
			return nil, err
		}
		students, err := u.scoreStudents(ctx, s.plan, ids, tails)
		if err != nil {
			return nil, err
		}
		allScores := make(map[int64]boardstore.StudentScores, len(students))
		for id, student := range students {
			allScores[id] = student.StudentScores
		}
		return allScores, nil
	}
	err = ledger.ScanWith(ctx, u.DB.Queries, head.Campaign, nil, read, func(allScores map[int64]boardstore.StudentScores) error {
		return builder.Add(ctx, allScores)
	})
	if err != nil {
		return fmt.Errorf("scoring from the checkpoints: %w", err)
	}
	outdated, err := u.outdated(ctx, s)
	if err != nil {
		return err
	}
	if outdated {
		return nil
	}
	return u.publish(ctx, s.plan, builder)
}

// nextHead takes a new generation number in SQL, which fences out every writer of an older generation.
func (u *Updater) nextHead(ctx context.Context, s inspection) (boardstore.Head, error) {
	head := boardstore.Head{Campaign: s.campaign.ID, AsOf: s.asOf}
	err := u.DB.Write(ctx, func(tx *store.Tx) (err error) {
		head.Generation, err = tx.NextGeneration(ctx, head.Campaign, s.head.Generation)
		return err
	})
	return head, err
}

// outdated reports whether a rebuild was requested since the inspection, as an import does. The scan may then have seen half
// of the import, so its result must not be published. The next rebuild is already due.
func (u *Updater) outdated(ctx context.Context, s inspection) (bool, error) {
	state, err := u.DB.BoardState(ctx, s.campaign.ID)
	return state.Requests != s.Requests, err
}

func (u *Updater) publish(ctx context.Context, p plan, builder *boardstore.Builder) error {
	head, err := builder.Publish(ctx)
	if err != nil {
		return fmt.Errorf("publishing the generation: %w", err)
	}
	return u.finishGeneration(ctx, p, head)
}

// finishGeneration records in SQL that head is complete. It then drops all older period snapshots, including any that an
// interrupted rebuild left.
func (u *Updater) finishGeneration(ctx context.Context, p plan, head boardstore.Head) error {
	if err := u.recordHead(ctx, head, nil); err != nil {
		return err
	}
	return u.dropSnapshotsBefore(ctx, p.snapshotSet())
}
