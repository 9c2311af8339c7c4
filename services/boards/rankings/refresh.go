package rankings

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"daka/services/domain/model"
	"daka/services/storage/boardstore"
	"daka/services/storage/store"
)

const (
	// refreshBatch is how many change markers, or students, are handled at once.
	refreshBatch = 2000
	// snapshotRowsPerBatch bounds the daily snapshot rows that one batch may have to correct.
	snapshotRowsPerBatch = 1000
	// batchesPerTurn keeps one busy campaign from starving the others, or its own rebuild.
	batchesPerTurn = 5
	// idleCutoffStep is how often a board without changes moves its AsOf forward. More often would change its ETag for
	// nothing.
	idleCutoffStep = time.Minute
)

// Refresh is the refresh job. In every campaign it rescores the students who have a change marker, and updates the boards.
func (u *Updater) Refresh(ctx context.Context) error {
	return u.eachCampaign(func(campaign *model.Campaign) error {
		waiting, err := u.DB.ChangeMarkers(ctx, campaign.ID, 1)
		if err != nil {
			return fmt.Errorf("reading change markers: %w", err)
		}
		if len(waiting) == 0 && !u.cutoffIsOld(campaign) {
			return nil
		}
		return u.withLock(ctx, campaign.ID, 0, u.refresh)
	})
}

func (u *Updater) cutoffIsOld(campaign *model.Campaign) bool {
	_, asOf := campaign.PublishedCutoff(u.Now())
	stored := u.Rankings.lastSeen(campaign.ID)
	return stored != nil && asOf.Sub(stored.AsOf) >= idleCutoffStep
}

func (u *Updater) refresh(ctx context.Context, s inspection) error {
	if s.condition != current {
		return nil // the markers wait for the new generation
	}
	_, err := u.refreshTurn(ctx, s.plan, s.head)
	return err
}

// refreshTurn applies up to batchesPerTurn batches of change markers, and returns the version that it reached.
func (u *Updater) refreshTurn(ctx context.Context, p plan, head boardstore.Head) (boardstore.Head, error) {
	for range batchesPerTurn {
		waiting, err := u.DB.ChangeMarkers(ctx, p.campaign.ID, refreshBatch)
		if err != nil {
			return head, fmt.Errorf("reading change markers: %w", err)
		}
		if len(waiting) == 0 {
			if head, err = boardstore.Touch(ctx, u.Boards, head, p.asOf); err != nil {
				return head, fmt.Errorf("moving the boards' time forward: %w", err)
			}
			u.Rankings.observe(head)
			return head, nil
		}
		changes := p.withinBudget(waiting)
		last := len(changes) == len(waiting) && len(waiting) < refreshBatch
		asOf := head.AsOf
		if last {
			asOf = p.asOf // no older change is left waiting
		}
		if head, err = u.applyMarkers(ctx, p, head, changes, asOf); err != nil {
			return head, err
		}
		if last {
			break
		}
	}
	return head, nil
}

// withinBudget returns as many of the first changes as fit snapshotRowsPerBatch. Only changes to closed days count against
// it.
func (p plan) withinBudget(changes []store.ChangeMarker) []store.ChangeMarker {
	days, byShard := 0, map[int64]int{}
	for i, change := range changes {
		shard := shardOf(change.StudentID)
		closed := int(p.current() - max(change.From, p.campaign.First))
		if closed <= byShard[shard] {
			continue
		}
		days += closed - byShard[shard]
		byShard[shard] = closed
		if days > snapshotRowsPerBatch {
			return changes[:i]
		}
	}
	return changes
}

// applyMarkers rescores the marked students, writes their scores, and only then deletes the markers.
// It writes absolute values, so after a crash at any point the next run can safely repeat it.
func (u *Updater) applyMarkers(
	ctx context.Context, p plan, head boardstore.Head, changes []store.ChangeMarker, asOf time.Time,
) (boardstore.Head, error) {
	students, err := u.rescore(ctx, p, head, changes)
	if err != nil {
		return head, fmt.Errorf("rescoring students: %w", err)
	}
	if err := u.outdateEnrolments(ctx, p, changes); err != nil {
		return head, fmt.Errorf("outdating the enrolments: %w", err)
	}
	allScores := make(map[int64]boardstore.StudentScores, len(students))
	for id, student := range students {
		allScores[id] = student.StudentScores
		if student.from >= p.current() {
			delete(students, id) // leaves the students with a change to a closed day
		}
	}
	if len(students) > 0 {
		if head, err = u.correctSnapshots(ctx, p, head, students); err != nil {
			return head, fmt.Errorf("correcting period snapshots: %w", err)
		}
	}
	if head, err = boardstore.Update(ctx, u.Boards, head, allScores, asOf); err != nil {
		return head, fmt.Errorf("updating the board store: %w", err)
	}
	return head, u.recordHead(ctx, head, changes)
}

// rescore computes the marked students' scores, from their stored ledger tail unless a closed day has changed. A deleted
// student gets zero scores, which takes them off the boards.
func (u *Updater) rescore(ctx context.Context, p plan, head boardstore.Head, changes []store.ChangeMarker) (map[int64]correction, error) {
	students := make(map[int64]correction, len(changes))
	for _, change := range changes {
		if other, seen := students[change.StudentID]; !seen || change.From < other.from {
			students[change.StudentID] = correction{from: change.From}
		}
	}
	ids := slices.Sorted(maps.Keys(students))
	allScores, err := u.Boards.StudentScores(ctx, head, ids...)
	if err != nil {
		return nil, err
	}
	tails := make(map[int64][]byte, len(ids))
	for i, id := range ids {
		if students[id].from >= p.current() {
			tails[id] = allScores[i].Extra
		}
	}
	found, err := u.scoreStudents(ctx, p, ids, tails)
	if err != nil {
		return nil, err
	}
	for id, student := range found {
		students[id] = correction{scored: student, from: students[id].from}
	}
	return students, nil
}

// scoreStudents scores the given students, skipping those who no longer exist. For a student with a ledger tail it reads
// only the entries from the current day on; for the others, the whole ledger.
func (u *Updater) scoreStudents(ctx context.Context, p plan, ids []int64, tails map[int64][]byte) (map[int64]scored, error) {
	var resumed, whole []int64
	for _, id := range ids {
		if len(tails[id]) > 0 {
			resumed = append(resumed, id)
		} else {
			whole = append(whole, id)
		}
	}
	students := make(map[int64]scored, len(ids))
	latest, err := u.DB.LedgersFrom(ctx, resumed, p.current())
	if err != nil {
		return nil, fmt.Errorf("loading the current day's entries: %w", err)
	}
	for _, ledger := range latest {
		if students[ledger.StudentID], err = p.fromTail(tails[ledger.StudentID], ledger); err != nil {
			return nil, fmt.Errorf("decoding student %d's ledger tail: %w", ledger.StudentID, err)
		}
	}
	ledgers, err := u.DB.Ledgers(ctx, whole)
	if err != nil {
		return nil, fmt.Errorf("loading whole ledgers: %w", err)
	}
	for _, ledger := range ledgers {
		students[ledger.StudentID] = p.fromLedger(ledger)
	}
	return students, nil
}

func studentsOf(changes []store.ChangeMarker) []int64 {
	ids := make([]int64, len(changes))
	for i, change := range changes {
		ids[i] = change.StudentID
	}
	return ids
}
