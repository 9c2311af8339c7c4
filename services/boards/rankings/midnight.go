package rankings

import (
	"context"
	"fmt"
	"math"
	"slices"

	"golang.org/x/sync/errgroup"

	"daka/services/domain/scoring"
	"daka/services/storage/boardstore"
	"daka/services/storage/store"
)

// advanceBatch is how many students' scores midnight reads from the board store at once.
const advanceBatch = 5000

// advance moves the boards to a later cut-off, as at midnight, using only the stored scores and their ledger tails.
// It publishes the new tables first, so that readers see the new day soon, and then rewrites each student's scores.
//
// If it dies before it takes the new generation number, the next run simply repeats it. After that, SQL says that the boards
// are unbuilt until it has finished, so a crash leads to a rebuild.
func (u *Updater) advance(ctx context.Context, s inspection) error {
	before := planOn(s.campaign, s.head.AsOf, basisOf(s.head))
	// Apply the waiting markers first, or students who checked in during the day's last second would seem to have missed it.
	previous, err := u.refreshTurn(ctx, before, s.head)
	if err != nil {
		return err
	}
	ids, err := u.studentsToAdvance(ctx, s.campaign.ID)
	if err != nil {
		return err
	}
	s.SnapshotGeneration = before.SnapshotGeneration
	s.Rewriting = true
	head := boardstore.Head{Campaign: s.campaign.ID, AsOf: s.asOf, Layout: s.layout()}

	// Count the new day's tables, and write the snapshots of the periods that close now.
	closing := slices.DeleteFunc(slices.Clone(s.closed), func(period scoring.Period) bool { return period.Last() < before.current() })
	tally := head.Tally()
	snapshots := u.newSnapshotWriter(s.plan, closing, previous)
	// Entries that were held back may belong to periods that closed earlier. Markers make the refresh job correct those.
	var revealed []store.ChangeMarker
	err = u.eachStored(ctx, previous, ids, func(id int64, stored boardstore.StudentScores) error {
		tail, err := decodeLedgerTail(stored.Extra)
		if err != nil {
			return err
		}
		if day, found := tail.firstHeldBack(before.Cutoff); found && day < before.current() {
			revealed = append(revealed, store.ChangeMarker{StudentID: id, From: day})
		}
		if day, found := before.firstWaiting(tail); found && day < before.current() {
			revealed = append(revealed, store.ChangeMarker{StudentID: id, From: day})
		}
		student := s.score(stored, tail)
		tally.Add(id, student.StudentScores)
		return snapshots.add(ctx, id, student)
	})
	if err != nil {
		return fmt.Errorf("counting the new day's tables: %w", err)
	}
	err = snapshots.finish(ctx, func(tx *store.Tx) (err error) {
		if head.Generation, err = tx.NextGeneration(ctx, head.Campaign, previous.Generation); err != nil {
			return err
		}
		return tx.AddChangeMarkers(ctx, head.Campaign, u.Now().UnixMilli(), revealed...)
	})
	if err != nil {
		return fmt.Errorf("finishing the period snapshots: %w", err)
	}

	if head, err = boardstore.PublishSuccessor(ctx, u.Boards, previous, head, tally); err != nil {
		return fmt.Errorf("publishing the new day: %w", err)
	}
	u.Rankings.observe(head)
	return u.rewriteScores(ctx, s.plan, previous, head, ids)
}

// studentsToAdvance returns the sorted IDs of all students who may have stored scores: the roster, and the students with a
// change marker, who include those just deleted.
func (u *Updater) studentsToAdvance(ctx context.Context, campaignID int64) ([]int64, error) {
	ids, err := u.DB.StudentIDs(ctx, campaignID)
	if err != nil {
		return nil, fmt.Errorf("listing students: %w", err)
	}
	changes, err := u.DB.ChangeMarkers(ctx, campaignID, math.MaxInt32)
	if err != nil {
		return nil, fmt.Errorf("reading change markers: %w", err)
	}
	ids = append(ids, studentsOf(changes)...)
	slices.Sort(ids)
	return slices.Compact(ids), nil
}

// eachStored visits, in order, each of the given students who has stored scores. It reads the next batch while it visits one.
func (u *Updater) eachStored(
	ctx context.Context, head boardstore.Head, ids []int64, visit func(int64, boardstore.StudentScores) error,
) error {
	group, ctx := errgroup.WithContext(ctx)
	batches := make(chan []boardstore.StudentScores, 1)
	group.Go(func() error {
		defer close(batches)
		for batch := range slices.Chunk(ids, advanceBatch) {
			allScores, err := u.Boards.StudentScores(ctx, head, batch...)
			if err != nil {
				return err
			}
			select {
			case batches <- allScores:
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		return nil
	})
	group.Go(func() error {
		at := 0
		for allScores := range batches {
			for _, studentScores := range allScores {
				id := ids[at]
				at++
				if studentScores.Scores == nil {
					continue
				}
				if err := visit(id, studentScores); err != nil {
					return err
				}
			}
		}
		return nil
	})
	return group.Wait()
}

// rewriteScores is the second half of advance. It brings each student's stored scores to the new day, and writes their
// checkpoint.
func (u *Updater) rewriteScores(ctx context.Context, p plan, previous, head boardstore.Head, ids []int64) (err error) {
	// Each write records its fence in SQL. With sequence 0 there, the boards count as unbuilt until the end, so half-written
	// checkpoints are never used.
	snapshots := u.newSnapshotWriter(p, nil, boardstore.Head{Campaign: head.Campaign, Generation: head.Generation}).withCheckpoints()
	counted := func(id int64, stored boardstore.StudentScores) (boardstore.StudentScores, error) {
		studentScores, err := p.fromStored(stored)
		if err != nil {
			return studentScores, err
		}
		return studentScores, snapshots.add(ctx, id, scored{StudentScores: studentScores})
	}
	for batch := range slices.Chunk(ids, refreshBatch) {
		if head, err = boardstore.Rewrite(ctx, u.Boards, previous, head, batch, counted); err != nil {
			return fmt.Errorf("rewriting student scores: %w", err)
		}
	}
	err = snapshots.finish(ctx, func(tx *store.Tx) error { return tx.LabelCheckpoints(ctx, p.snapshotSet(), p.checkpointsLabel()) })
	if err != nil {
		return fmt.Errorf("finishing the checkpoints: %w", err)
	}
	p.Rewriting = false
	head.Basis = p.encode()
	if head, err = boardstore.Update(ctx, u.Boards, head, nil, head.AsOf); err != nil {
		return fmt.Errorf("ending the rewrite: %w", err)
	}
	return u.finishGeneration(ctx, p, head)
}
