package rankings

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/lock"
	"daka/services/storage/boardstore"
	"daka/services/storage/store"
)

const placingsPerCommit = 2000

// retireFinal sees to each set of final results once. From then on they cost no store anything.
func (k *Updater) retireFinal(ctx context.Context) error {
	var failures []error
	for _, campaign := range k.Catalog.All() {
		if _, done := k.retiredResults.Load(campaign.ResultsID); done || !campaign.Final() {
			continue
		}
		if err := k.exclusively(ctx, campaign.ID, 0, k.retire); err != nil && !errors.Is(err, lock.ErrBusy) {
			failures = append(failures, fmt.Errorf("%s: %w", campaign.Slug, err))
		}
	}
	return errors.Join(failures...)
}

func (k *Updater) retire(ctx context.Context, s inspection) error {
	if s.condition != retired {
		return nil
	}
	kept := store.SnapshotSet{Campaign: s.campaign.ID}
	// Results that are reopened then find their boards unbuilt.
	err := k.DB.Write(ctx, func(tx *store.Tx) (err error) {
		kept.Generation, err = tx.NextGeneration(ctx, s.campaign.ID, s.head.Generation)
		return err
	})
	if err != nil {
		return err
	}
	err = errors.Join(k.Boards.Drop(ctx, s.campaign.ID), k.dropSnapshotsBefore(ctx, kept), complete(ctx, k.DB, s.campaign))
	if err == nil {
		k.retiredResults.Store(s.campaign.ResultsID, true)
	}
	return err
}

var errMoved = errors.New("the roster changed while the final results were being completed")

// complete gives a snapshot that an older Daka took its classes, parts and days attended, from the ledger.
// Whatever it held stays as it is.
func complete(ctx context.Context, db *store.DB, campaign *model.Campaign) error {
	if classes, err := db.ResultClasses(ctx, campaign.ResultsID); err != nil || classes != nil {
		return err
	}
	pacer := db.Pacer()
	write := func(work func(tx *store.Tx) error) error {
		return pacer.Write(ctx, func(tx *store.Tx) error {
			// Nothing of a child may come back after a deletion or a purge.
			now, err := tx.LockCampaign(ctx, campaign.ID) //nolint:forbidigo // a job
			if err == nil && (now.RosterRevision != campaign.RosterRevision || now.Ending != campaign.Ending) {
				err = errMoved
			}
			if err != nil {
				return err
			}
			return work(tx)
		})
	}
	var r ComputedBoards
	var err error
	if !campaign.Purged() {
		r, err = ComputeFinal(ctx, db.Queries, *campaign, time.UnixMilli(campaign.FinalAt))
	}
	students := slices.DeleteFunc(r.Placings, func(p model.Placing) bool { return p.Board != string(Students) })
	present := make(map[int64]bool, len(students))
	for placings := range slices.Chunk(students, placingsPerCommit) {
		for _, placing := range placings {
			present[placing.MemberID] = true
		}
		if err == nil {
			err = write(func(tx *store.Tx) error { return tx.AddPlacings(ctx, campaign.ResultsID, placings) })
		}
	}
	for i := 0; i < len(r.Tables) && err == nil; i++ {
		err = write(func(tx *store.Tx) error { return completeTable(ctx, tx, campaign, r.Tables[i], present) })
	}
	if err != nil {
		return err
	}
	return write(func(tx *store.Tx) error {
		return errors.Join(tx.SetResultClasses(ctx, campaign.ResultsID, r.Classes), tx.Edited(ctx, campaign.ID, store.ContentEdit()))
	})
}

// completeTable keeps those who were deleted since in no district's part, so that no rank or sum moves.
func completeTable(ctx context.Context, tx *store.Tx, campaign *model.Campaign, counted store.ResultTable, present map[int64]bool) error {
	stored, err := tx.ResultTable(ctx, campaign.ResultsID, counted.Slot)
	if err != nil {
		return err
	}
	order := finalBoards(campaign).Lots.Order(counted.Slot)
	parts, err := partsOf(counted, order)
	if err != nil {
		return err
	}
	gone := boardstore.NewPart()
	for score, count := range stored.Holders {
		gone.Holders[score] = count - counted.Holders[score]
	}
	for school, credits := range stored.Schools {
		gone.Groups[boardstore.Group{School: school}] = scoring.Sum{Credits: credits - counted.Schools[school]}
	}
	for _, leader := range stored.Leaders {
		if !present[leader[0]] {
			gone.Leaders = append(gone.Leaders, boardstore.Member{ID: leader[0], Score: leader[1]})
		}
	}
	nowhere := area{}.part()
	if rest := (boardstore.Parts{"counted": parts[nowhere], "gone": gone}).Merged(); len(rest.Groups) > 0 {
		slices.SortFunc(rest.Leaders, order.Compare)
		parts[nowhere] = rest
	}
	return tx.AddResultTable(ctx, campaign.ResultsID, storedTable(counted.Slot, parts, order))
}
