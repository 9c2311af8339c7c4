package rankings

import (
	"context"
	"errors"
	"math"
	"slices"

	"golang.org/x/sync/errgroup"

	"daka/services/domain/scoring"
	"daka/services/storage/boardstore"
	"daka/services/storage/store"
)

const stepBatch = 5000

// step takes the boards to a later cut-off, as at midnight, from the standings alone. It publishes the new
// tables first, and then rewrites the standings, which takes longer. If it dies before it has begun the new
// generation, it is simply taken again. After that, SQL says that the boards are unbuilt.
func (k *Updater) step(ctx context.Context, s inspection) error {
	before := planOn(s.campaign, s.head.AsOf, basisOf(s.head))
	// Otherwise those who checked in during the day's last second would seem to have missed it.
	forebear, err := k.takeTurn(ctx, before, s.head)
	if err != nil {
		return err
	}
	ids, err := k.withStandings(ctx, s.campaign.ID)
	if err != nil {
		return err
	}
	s.Sealed, s.Rewriting = before.Sealed, true
	head := boardstore.Head{Campaign: s.campaign.ID, AsOf: s.asOf, Layout: s.layout()}
	closing := slices.DeleteFunc(slices.Clone(s.closed), func(period scoring.Period) bool { return period.Last() < before.current() })
	tally, snapshots := head.Tally(), k.newSealer(s.plan, closing, forebear)
	var revealed []store.ChangeMarker // for periods that were closed already
	err = k.eachStanding(ctx, forebear, ids, func(id int64, stored boardstore.StudentScores) error {
		kept, err := decodeLedgerTail(stored.Extra)
		if err != nil {
			return err
		}
		if day, found := kept.firstHeldBack(before.Cutoff); found && day < before.current() {
			revealed = append(revealed, store.ChangeMarker{StudentID: id, From: day})
		}
		if day, found := before.firstWaiting(kept); found && day < before.current() {
			revealed = append(revealed, store.ChangeMarker{StudentID: id, From: day})
		}
		student := s.score(stored, kept)
		tally.Add(id, student.StudentScores)
		return snapshots.add(ctx, id, student)
	})
	if err != nil {
		return err
	}
	err = snapshots.finish(ctx, func(tx *store.Tx) (err error) {
		head.Generation, err = tx.NextGeneration(ctx, head.Campaign, forebear.Generation)
		return errors.Join(err, tx.Mark(ctx, head.Campaign, k.Now().UnixMilli(), revealed...))
	})
	if err != nil {
		return err
	}
	if head, err = boardstore.PublishSuccessor(ctx, k.Boards, forebear, head, tally); err != nil {
		return err
	}
	k.Reader.saw(head)
	return k.rewrite(ctx, s.plan, forebear, head, ids)
}

// withStandings lists, by id, at least the students who have a standing. One who was deleted has a marker.
func (k *Updater) withStandings(ctx context.Context, campaignID int64) ([]int64, error) {
	ids, err := k.DB.StudentIDs(ctx, campaignID)
	if err != nil {
		return nil, err
	}
	changes, err := k.DB.Changes(ctx, campaignID, math.MaxInt32)
	ids = append(ids, studentsOf(changes)...)
	slices.Sort(ids)
	return slices.Compact(ids), err
}

// eachStanding visits those of some students who have one, in order. It reads the next batch meanwhile.
func (k *Updater) eachStanding(ctx context.Context, head boardstore.Head, ids []int64, visit func(int64, boardstore.StudentScores) error) error {
	group, ctx := errgroup.WithContext(ctx)
	batches := make(chan []boardstore.StudentScores, 1)
	group.Go(func() error {
		defer close(batches)
		for batch := range slices.Chunk(ids, stepBatch) {
			standings, err := k.Boards.StudentScores(ctx, head, batch...)
			if err != nil {
				return err
			}
			select {
			case batches <- standings:
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		return nil
	})
	group.Go(func() error {
		at := 0
		for standings := range batches {
			for _, standing := range standings {
				if at++; standing.Scores == nil {
					continue
				}
				if err := visit(ids[at-1], standing); err != nil {
					return err
				}
			}
		}
		return nil
	})
	return group.Wait()
}

func (k *Updater) rewrite(ctx context.Context, p plan, forebear, head boardstore.Head, ids []int64) (err error) {
	// Each write records its fence. With sequence 0 there, SQL says "unbuilt" until the end, so half-written reserves are never used.
	snapshots := k.newSealer(p, nil, boardstore.Head{Campaign: head.Campaign, Generation: head.Generation}).withCheckpoints()
	counted := func(id int64, stored boardstore.StudentScores) (boardstore.StudentScores, error) {
		standing, err := p.fromStanding(stored)
		if err != nil {
			return standing, err
		}
		return standing, snapshots.add(ctx, id, scored{StudentScores: standing})
	}
	for batch := range slices.Chunk(ids, refreshBatch) {
		if head, err = boardstore.Rewrite(ctx, k.Boards, forebear, head, batch, counted); err != nil {
			return err
		}
	}
	if err := snapshots.finish(ctx, func(tx *store.Tx) error { return tx.LabelCheckpoints(ctx, p.snapshotSet(), p.checkpointsLabel()) }); err != nil {
		return err
	}
	p.Rewriting = false
	head.Basis = p.encode()
	if head, err = boardstore.Update(ctx, k.Boards, head, nil, head.AsOf); err != nil {
		return err
	}
	return k.finishGeneration(ctx, p, head)
}
