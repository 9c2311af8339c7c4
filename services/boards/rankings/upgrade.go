package rankings

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/storage/boardstore"
	"daka/services/storage/store"
)

// This file holds the code for old final results: those stored before Daka ranked classes, districts and divisions.
// They have no classes, no parts in their tables, and no days attended.

const placingsPerCommit = 2000

var (
	errPartial = errors.New("these final results have yet to be parted by class and district")
	errMoved   = errors.New("the roster changed while the final results were being completed")
)

// needsParts reports whether a board needs data that old results lack until they are upgraded.
func needsParts(query Query) bool {
	return query.Kind.Unit() == Class || query.Kind.Measure() == Percent || query.Kind.Unit() == Student && query.District != ""
}

// partsOfOldTable reads a table of old results as a single part, with one group for each school.
func partsOfOldTable(stored store.ResultTable, order boardstore.TieOrder) boardstore.Parts {
	whole := boardstore.Part{Holders: stored.Holders, Groups: map[boardstore.Group]scoring.Sum{}}
	for _, leader := range stored.Leaders {
		whole.Leaders = append(whole.Leaders, boardstore.Member{ID: leader[0], Score: leader[1]})
	}
	slices.SortFunc(whole.Leaders, order.Compare)
	for school, credits := range stored.Schools {
		whole.Groups[boardstore.Group{School: school}] = scoring.Sum{Credits: credits}
	}
	return boardstore.Parts{area{}.part(): whole}
}

// classesOfOldResults stands in for the classes of old results that were purged. Only each school's locked enrolment is left.
func classesOfOldResults(schools []model.SchoolSize) []model.ClassSize {
	var classes []model.ClassSize
	for _, school := range schools {
		classes = append(classes, model.ClassSize{SchoolID: school.SchoolID, Enrolled: school.Locked})
	}
	return classes
}

// upgradeResults adds what old results lack, from the ledger, and leaves what they hold unchanged. It does nothing to newer results.
func upgradeResults(ctx context.Context, db *store.DB, campaign *model.Campaign) error {
	classes, err := db.ResultClasses(ctx, campaign.ResultsID)
	if err != nil {
		return err
	}
	if classes != nil {
		return nil
	}
	pacer := db.Pacer()
	write := func(work func(tx *store.Tx) error) error {
		return pacer.Write(ctx, func(tx *store.Tx) error {
			now, err := tx.LockCampaign(ctx, campaign.ID) //nolint:forbidigo // a job
			if err != nil {
				return err
			}
			// Don't write a child's data back after a deletion or a purge.
			if now.RosterRevision != campaign.RosterRevision || now.ResultsID != campaign.ResultsID || now.PurgedAt != campaign.PurgedAt {
				return errMoved
			}
			return work(tx)
		})
	}
	var computed ComputedBoards
	if !campaign.Purged() {
		if computed, err = ComputeFinal(ctx, db.Queries, *campaign, time.UnixMilli(campaign.FinalAt)); err != nil {
			return err
		}
	}
	students := slices.DeleteFunc(computed.Placings, func(p model.Placing) bool { return p.Board != string(Students) })
	present := make(map[int64]bool, len(students))
	for _, placing := range students {
		present[placing.MemberID] = true
	}
	for placings := range slices.Chunk(students, placingsPerCommit) {
		if err := write(func(tx *store.Tx) error { return tx.AddPlacings(ctx, campaign.ResultsID, placings) }); err != nil {
			return fmt.Errorf("upgrading the placings: %w", err)
		}
	}
	for _, table := range computed.Tables {
		if err := write(func(tx *store.Tx) error { return upgradeTable(ctx, tx, campaign, table, present) }); err != nil {
			return fmt.Errorf("upgrading the table of %s: %w", table.Slot, err)
		}
	}
	// The classes go last, since they mark the results as upgraded.
	return write(func(tx *store.Tx) error {
		if err := tx.SetResultClasses(ctx, campaign.ResultsID, computed.Classes); err != nil {
			return err
		}
		return tx.Edited(ctx, campaign.ID, store.ContentEdit())
	})
}

// upgradeTable splits an old table into parts. Students deleted since go into the part without a district, so no rank or sum moves.
func upgradeTable(ctx context.Context, tx *store.Tx, campaign *model.Campaign, counted store.ResultTable, present map[int64]bool) error {
	stored, err := tx.ResultTable(ctx, campaign.ResultsID, counted.Slot)
	if err != nil {
		return err
	}
	order := finalBoards(campaign).TieBreak.Order(counted.Slot)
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
