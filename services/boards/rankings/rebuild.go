package rankings

import (
	"context"
	"errors"
	"slices"
	"time"

	"daka/services/core/access"
	"daka/services/core/ledger"
	"daka/services/domain/model"
	"daka/services/storage/boardstore"
	"daka/services/storage/store"
)

const (
	// A job waits out a refresh, but not another node's rebuild. A command waits for both.
	jobWait     = 2 * time.Second
	commandWait = 5 * time.Minute
)

// RollDays takes the boards whose day has ended on to the next. This is where the reset rule acts.
// It asks no store anything until then, so it can run often.
func (k *Updater) RollDays(ctx context.Context) error {
	return k.eachCampaign(func(campaign *model.Campaign) error {
		cutoff, asOf := campaign.PublishedCutoff(k.Now())
		if known := k.Reader.known(campaign.ID); known != nil && known.Cutoff == cutoff && known.Midnight == lastMidnight(campaign, asOf) {
			return nil
		}
		return k.mend(ctx, campaign, newDay)
	})
}

// Repair makes the boards anew that were never built, were lost, or are under old rules. It retires those of final results.
func (k *Updater) Repair(ctx context.Context) error {
	err := k.eachCampaign(func(campaign *model.Campaign) error { return k.mend(ctx, campaign, unbuilt, lost, changed) })
	return errors.Join(err, k.retireFinal(ctx))
}

func (k *Updater) mend(ctx context.Context, campaign *model.Campaign, due ...Condition) error {
	// This first look takes no lock, so it can be wrong. The second is sure.
	s, err := k.inspect(ctx, *campaign)
	if err != nil || !slices.Contains(due, s.condition) {
		return err
	}
	return k.exclusively(ctx, campaign.ID, jobWait, func(ctx context.Context, s inspection) error {
		switch {
		case !slices.Contains(due, s.condition):
			return nil
		case (s.condition == newDay || s.condition == changed) && basisOf(s.head).leadsTo(s.basis):
			// A step that fails for a damaged standing would fail again.
			if err := k.step(ctx, s); !errors.Is(err, boardstore.ErrDamaged) {
				return err
			}
		case s.condition == lost && s.hasCheckpoints():
			if err := k.recoverBoards(ctx, s); !errors.Is(err, boardstore.ErrDamaged) {
				return err
			}
		}
		return k.rebuild(ctx, s, nil)
	})
}

// RequestRebuild asks for a rebuild, which the next free server carries out.
func (k *Updater) RequestRebuild(ctx context.Context, actor access.Actor, campaignID int64) error {
	if err := actor.RequireAdministrator(); err != nil {
		return err
	}
	return k.DB.Write(ctx, func(tx *store.Tx) error {
		if err := tx.Edited(ctx, campaignID, store.HistoryEdit()); err != nil {
			return err
		}
		return tx.Audit(ctx, actor.AuditEntry(k.Now(), "rebuild", campaignID, ""))
	})
}

// Rebuild rebuilds one campaign's boards now, whatever their condition. Final results have none.
func (k *Updater) Rebuild(ctx context.Context, campaignID int64, progress ledger.Progress) error {
	return k.exclusively(ctx, campaignID, commandWait, func(ctx context.Context, s inspection) error {
		if s.condition == retired {
			return k.retire(ctx, s)
		}
		return k.rebuild(ctx, s, progress)
	})
}

// rebuild clears no marker, so changes that arrive meanwhile reach the new generation.
func (k *Updater) rebuild(ctx context.Context, s inspection, progress ledger.Progress) error {
	head, err := k.nextHead(ctx, s)
	if err != nil {
		return err
	}
	s.Sealed = head.Generation
	head.Layout = s.layout()
	builder, err := boardstore.Begin(ctx, k.Boards, head)
	if err != nil {
		return err
	}
	snapshots := k.newSealer(s.plan, s.closed, head).withCheckpoints()
	err = ledger.Scan(ctx, k.DB.Queries, head.Campaign, progress, func(ledgers []model.Ledger) error {
		standings := make(map[int64]boardstore.StudentScores, len(ledgers))
		for _, ledger := range ledgers {
			student := s.fromLedger(ledger)
			if err := snapshots.add(ctx, ledger.StudentID, student); err != nil {
				return err
			}
			standings[ledger.StudentID] = student.StudentScores
		}
		return builder.Add(ctx, standings)
	})
	if err != nil {
		return err
	}
	if outdated, err := k.outdated(ctx, s); outdated || err != nil {
		return err
	}
	err = snapshots.finish(ctx, func(tx *store.Tx) error {
		return errors.Join(tx.FinishSnapshotSet(ctx, s.snapshotSet()), tx.LabelCheckpoints(ctx, s.snapshotSet(), s.checkpointsLabel()))
	})
	if err != nil {
		return err
	}
	return k.publish(ctx, s.plan, builder)
}

// recoverBoards is a rebuild that keeps the seals, and reads of most ledgers only the current day.
func (k *Updater) recoverBoards(ctx context.Context, s inspection) error {
	head, err := k.nextHead(ctx, s)
	if err != nil {
		return err
	}
	if head.Generation != max(s.state.Generation, s.head.Generation)+1 {
		return boardstore.ErrFenced // another writer has been here since the inspection, and may have replaced the reserves
	}
	head.Layout = s.layout()
	builder, err := boardstore.Begin(ctx, k.Boards, head)
	if err != nil {
		return err
	}
	read := func(ctx context.Context, ids []int64) (map[int64]boardstore.StudentScores, error) {
		recalled, err := k.checkpointsOf(ctx, s.plan, ids)
		if err != nil {
			return nil, err
		}
		students, err := k.resume(ctx, s.plan, ids, recalled)
		standings := make(map[int64]boardstore.StudentScores, len(students))
		for id, student := range students {
			standings[id] = student.StudentScores
		}
		return standings, err
	}
	err = ledger.ScanWith(ctx, k.DB.Queries, head.Campaign, nil, read, func(standings map[int64]boardstore.StudentScores) error {
		return builder.Add(ctx, standings)
	})
	if err != nil {
		return err
	}
	if outdated, err := k.outdated(ctx, s); outdated || err != nil {
		return err
	}
	return k.publish(ctx, s.plan, builder)
}

func (k *Updater) nextHead(ctx context.Context, s inspection) (boardstore.Head, error) {
	head := boardstore.Head{Campaign: s.campaign.ID, AsOf: s.asOf}
	err := k.DB.Write(ctx, func(tx *store.Tx) (err error) {
		head.Generation, err = tx.NextGeneration(ctx, head.Campaign, s.head.Generation)
		return err
	})
	return head, err
}

// outdated reports whether an import may have been half read. The next rebuild is then already due.
func (k *Updater) outdated(ctx context.Context, s inspection) (bool, error) {
	state, err := k.DB.BoardState(ctx, s.campaign.ID)
	return state.Requests != s.Requests, err
}

func (k *Updater) publish(ctx context.Context, p plan, builder *boardstore.Builder) error {
	head, err := builder.Publish(ctx)
	if err != nil {
		return err
	}
	return k.finishGeneration(ctx, p, head)
}

// finishGeneration records that head is whole. It then drops all older seals, also those that a stopped rebuild left.
func (k *Updater) finishGeneration(ctx context.Context, p plan, head boardstore.Head) error {
	if err := k.record(ctx, head, nil); err != nil {
		return err
	}
	return k.dropSnapshotsBefore(ctx, p.snapshotSet())
}
