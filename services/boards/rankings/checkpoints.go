package rankings

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"

	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/storage/boardstore"
	"daka/services/storage/store"
)

// A reserve is a copy in SQL of what a standing recalls, made at midnight or in a rebuild. With the current day's entries it gives
// the standing again, so boards that are lost come back without a pass over the whole ledger. A change to a closed day
// removes its student's reserve. Reserves are stored as the seals of this period.
const checkpointsPeriod = "reserves"

// checkpoints are encoded recalls, by student.
type checkpoints map[int64][]byte

// checkpointsLabel is equal for two bases under which the same ledger gives the same recall.
func (b basis) checkpointsLabel() string {
	label, _ := json.Marshal([]any{b.rebuildKey, b.Cutoff, b.Midnight, b.Frozen}) // it holds only plain values
	return string(label)
}

func packCheckpoint(packed []byte, studentID int64, recalled []byte) []byte {
	if len(recalled) == 0 {
		return packed
	}
	return append(boardstore.Pack(packed, studentID%shardStudents, int64(len(recalled))), recalled...)
}

// unpack adds the reserves of a seal. A damaged one leaves none at all.
func (all checkpoints) unpack(snapshot store.PeriodSnapshot) error {
	u := boardstore.Unpacker{Rest: snapshot.Scores}
	for len(u.Rest) > 0 {
		id := snapshot.Shard*shardStudents + u.Number()
		all[id] = u.Bytes()
	}
	if u.Err != nil {
		clear(all)
	}
	return u.Err
}

func shardsOf(studentIDs []int64) []int64 {
	shards := map[int64]bool{}
	for _, id := range studentIDs {
		shards[shardOf(id)] = true
	}
	return slices.Collect(maps.Keys(shards))
}

// checkpointsOf holds at least those of some students who have one.
func (k *Updater) checkpointsOf(ctx context.Context, p plan, studentIDs []int64) (checkpoints, error) {
	snapshots, err := k.DB.Snapshots(ctx, p.snapshotSet(), checkpointsPeriod, shardsOf(studentIDs))
	found := make(checkpoints, len(studentIDs))
	for i := 0; i < len(snapshots) && err == nil; i++ {
		err = found.unpack(snapshots[i])
	}
	return found, err
}

// dropCheckpoints reads each seal in the transaction that writes it, so that a writer who was paused can't put one back.
func (k *Updater) dropCheckpoints(ctx context.Context, p plan, head boardstore.Head, studentIDs []int64) error {
	const shardsPerWrite = 16
	pacer := k.DB.Pacer()
	for shards := range slices.Chunk(shardsOf(studentIDs), shardsPerWrite) {
		err := pacer.Write(ctx, func(tx *store.Tx) error {
			if err := holdAt(ctx, tx, head); err != nil {
				return err
			}
			snapshots, err := tx.Snapshots(ctx, p.snapshotSet(), checkpointsPeriod, shards)
			if err != nil {
				return err
			}
			return tx.SaveSnapshots(ctx, p.snapshotSet(), withoutStudents(snapshots, studentIDs))
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// withoutStudents returns the seals that held a reserve of some students, as they are without it.
func withoutStudents(snapshots []store.PeriodSnapshot, studentIDs []int64) (changed []store.PeriodSnapshot) {
	for _, snapshot := range snapshots {
		kept := checkpoints{}
		_ = kept.unpack(snapshot) // if it is damaged, their ledgers will do instead
		for _, id := range studentIDs {
			delete(kept, id)
		}
		packed := make([]byte, 0, len(snapshot.Scores))
		for id, recalled := range kept {
			packed = packCheckpoint(packed, id, recalled)
		}
		if len(packed) < len(snapshot.Scores) {
			snapshot.Scores = packed
			changed = append(changed, snapshot)
		}
	}
	return changed
}

// compareCheckpoints notes the students whose reserve wouldn't give their right standing, and those who have one but are on no board.
func (k *Updater) compareCheckpoints(
	ctx context.Context, p plan, ledgers []model.Ledger, right map[int64]correction, differing map[int64]bool,
) error {
	recalled, err := k.checkpointsOf(ctx, p, slices.Collect(maps.Keys(right)))
	if errors.Is(err, boardstore.ErrDamaged) {
		return nil // which is reported once, with the strays
	}
	if err != nil {
		return err
	}
	for id, student := range right {
		if recalled[id] != nil && student.Scores == nil {
			differing[id] = true
		}
	}
	for _, latest := range ledgers {
		if id := latest.StudentID; recalled[id] != nil {
			latest.Entries = slices.DeleteFunc(slices.Clone(latest.Entries), func(entry scoring.Entry) bool { return entry.Day < p.current() })
			if resumed, err := p.fromLatest(recalled[id], latest); err != nil || !resumed.Equal(right[id].StudentScores) {
				differing[id] = true
			}
		}
	}
	return nil
}
