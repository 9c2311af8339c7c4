package rankings

import (
	"context"
	"maps"
	"slices"
	"time"

	"daka/services/domain/model"
	"daka/services/storage/boardstore"
	"daka/services/storage/store"
)

const (
	refreshBatch = 2000
	// snapshottedPerBatch bounds the days of seals that one batch may have to correct.
	snapshottedPerBatch = 1000
	// batchesPerTurn keeps one busy campaign from starving the others, or its own rebuild.
	batchesPerTurn = 5
	// idleCutoffStep moves a quiet board's cut-off on, yet leaves its ETag alone most of the time.
	idleCutoffStep = time.Minute
)

// Refresh brings the changed students' places up to date in every campaign.
func (k *Updater) Refresh(ctx context.Context) error {
	return k.eachCampaign(func(campaign *model.Campaign) error {
		waiting, err := k.DB.Changes(ctx, campaign.ID, 1)
		if err != nil || len(waiting) == 0 && !k.cutoffIsOld(campaign) {
			return err
		}
		return k.exclusively(ctx, campaign.ID, 0, k.refresh)
	})
}

func (k *Updater) cutoffIsOld(campaign *model.Campaign) bool {
	_, asOf := campaign.PublishedCutoff(k.Now())
	stored := k.Reader.known(campaign.ID)
	return stored != nil && asOf.Sub(stored.AsOf) >= idleCutoffStep
}

func (k *Updater) refresh(ctx context.Context, s inspection) error {
	if s.condition != current {
		return nil // the markers wait for the new generation
	}
	_, err := k.takeTurn(ctx, s.plan, s.head)
	return err
}

func (k *Updater) takeTurn(ctx context.Context, p plan, head boardstore.Head) (boardstore.Head, error) {
	for range batchesPerTurn {
		waiting, err := k.DB.Changes(ctx, p.campaign.ID, refreshBatch)
		if err != nil {
			return head, err
		}
		if len(waiting) == 0 {
			if head, err = boardstore.Touch(ctx, k.Boards, head, p.asOf); err == nil {
				k.Reader.saw(head)
			}
			return head, err
		}
		changes, asOf := p.affordable(waiting), head.AsOf
		last := len(changes) == len(waiting) && len(waiting) < refreshBatch
		if last {
			asOf = p.asOf // nothing older is left waiting
		}
		if head, err = k.takeIn(ctx, p, head, changes, asOf); err != nil || last {
			return head, err
		}
	}
	return head, nil
}

// affordable returns the first of some changes, of which those to closed days cost the most.
func (p plan) affordable(changes []store.ChangeMarker) []store.ChangeMarker {
	days, byShard := 0, map[int64]int{}
	for i, change := range changes {
		shard, closed := shardOf(change.StudentID), int(p.current()-max(change.From, p.campaign.First))
		if closed > byShard[shard] {
			if days, byShard[shard] = days+closed-byShard[shard], closed; days > snapshottedPerBatch {
				return changes[:i]
			}
		}
	}
	return changes
}

func (k *Updater) takeIn(ctx context.Context, p plan, head boardstore.Head, changes []store.ChangeMarker, asOf time.Time) (boardstore.Head, error) {
	students, err := k.rescore(ctx, p, head, changes)
	if err != nil {
		return head, err
	}
	standings := make(map[int64]boardstore.StudentScores, len(students))
	for id, student := range students {
		if standings[id] = student.StudentScores; student.from >= p.current() {
			delete(students, id)
		}
	}
	if len(students) > 0 {
		if head, err = k.reseal(ctx, p, head, students); err != nil {
			return head, err
		}
	}
	if head, err = boardstore.Update(ctx, k.Boards, head, standings, asOf); err != nil {
		return head, err
	}
	return head, k.record(ctx, head, changes)
}

// rescore resumes each student's standing, unless a closed day has changed. One whose ledger isn't found was deleted.
func (k *Updater) rescore(ctx context.Context, p plan, head boardstore.Head, changes []store.ChangeMarker) (map[int64]correction, error) {
	students := make(map[int64]correction, len(changes))
	for _, change := range changes {
		if other, seen := students[change.StudentID]; !seen || change.From < other.from {
			students[change.StudentID] = correction{from: change.From}
		}
	}
	ids := slices.Sorted(maps.Keys(students))
	standings, err := k.Boards.StudentScores(ctx, head, ids...)
	if err != nil {
		return nil, err
	}
	recalled := make(map[int64][]byte, len(ids))
	for i, id := range ids {
		if students[id].from >= p.current() {
			recalled[id] = standings[i].Extra
		}
	}
	found, err := k.resume(ctx, p, ids, recalled)
	for id, student := range found {
		students[id] = correction{scored: student, from: students[id].from}
	}
	return students, err
}

// resume scores those of some students who exist. It reads a whole ledger only if nothing of it is recalled.
func (k *Updater) resume(ctx context.Context, p plan, ids []int64, recalled map[int64][]byte) (map[int64]scored, error) {
	var resumed, whole []int64
	for _, id := range ids {
		if len(recalled[id]) > 0 {
			resumed = append(resumed, id)
		} else {
			whole = append(whole, id)
		}
	}
	students := make(map[int64]scored, len(ids))
	latest, err := k.DB.LedgersFrom(ctx, resumed, p.current())
	for i := 0; i < len(latest) && err == nil; i++ {
		students[latest[i].StudentID], err = p.fromLatest(recalled[latest[i].StudentID], latest[i])
	}
	if err != nil {
		return nil, err
	}
	ledgers, err := k.DB.Ledgers(ctx, whole)
	for _, ledger := range ledgers {
		students[ledger.StudentID] = p.fromLedger(ledger)
	}
	return students, err
}

func studentsOf(changes []store.ChangeMarker) []int64 {
	ids := make([]int64, len(changes))
	for i, change := range changes {
		ids[i] = change.StudentID
	}
	return ids
}
