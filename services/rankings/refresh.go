package rankings

import (
	"context"
	"time"

	"daka/services/board"
	"daka/services/store"
)

const (
	refreshBatch = 2000
	// batchesPerTurn keeps one busy campaign from starving the others, or its own rebuild.
	batchesPerTurn = 5
	// idleCutoffStep moves a quiet board's cut-off on, yet leaves its ETag alone most of the time.
	idleCutoffStep = time.Minute
)

// Refresh brings the changed students' places up to date in every campaign.
func (k *Keeper) Refresh(ctx context.Context) error {
	return k.eachCampaign(func(campaign *store.Campaign) error {
		waiting, err := k.DB.Changes(ctx, campaign.ID, 1)
		if err != nil || len(waiting) == 0 && !k.cutoffIsOld(campaign) {
			return err
		}
		return k.exclusively(ctx, campaign.ID, 0, k.refresh)
	})
}

func (k *Keeper) cutoffIsOld(campaign *store.Campaign) bool {
	_, asOf := campaign.PublishedCutoff(k.Now())
	version := k.Reader.known(campaign.ID)
	return version != nil && asOf.Sub(version.AsOf) >= idleCutoffStep
}

func (k *Keeper) refresh(ctx context.Context, s survey) error {
	if s.condition != current {
		return nil // the markers wait for the new generation
	}
	head := s.head
	for range batchesPerTurn {
		changes, err := k.DB.Changes(ctx, s.campaign.ID, refreshBatch)
		if err != nil {
			return err
		}
		if len(changes) == 0 {
			if head, err = board.Touch(ctx, k.Boards, head, s.asOf); err == nil {
				k.Reader.saw(head)
			}
			return err
		}
		if head, err = k.takeIn(ctx, s.plan, head, changes); err != nil || len(changes) < refreshBatch {
			return err
		}
	}
	return nil
}

func (k *Keeper) takeIn(ctx context.Context, p plan, head board.Head, changes []store.Change) (board.Head, error) {
	ids := studentsOf(changes)
	ledgers, err := k.DB.Ledgers(ctx, ids)
	if err != nil {
		return head, err
	}
	asOf := head.AsOf
	if len(changes) < refreshBatch {
		asOf = p.asOf // nothing older is left waiting
	}
	if head, err = board.Update(ctx, k.Boards, head, p.standings(ledgers, ids...), asOf); err != nil {
		return head, err
	}
	return head, k.record(ctx, head, changes)
}

func studentsOf(changes []store.Change) []int64 {
	ids := make([]int64, len(changes))
	for i, change := range changes {
		ids[i] = change.StudentID
	}
	return ids
}
