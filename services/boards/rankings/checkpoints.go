package rankings

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/storage/boardstore"
	"daka/services/storage/store"
)

// A checkpoint is a copy in SQL of a student's ledger tail, written at midnight and in a rebuild. Together with the current
// day's entries it gives the student's scores again, so lost boards are recovered without reading the whole ledger. A change
// to a closed day deletes that student's checkpoint.
//
// checkpointsPeriod is the made-up period under which checkpoints are stored among the period snapshots.
const checkpointsPeriod = "reserves"

// checkpoints holds encoded ledger tails, by student ID.
type checkpoints map[int64][]byte

// checkpointsLabel is stored in SQL with the checkpoints. It is equal for two bases under which the same ledger gives the
// same tail.
func (b basis) checkpointsLabel() string {
	label, _ := json.Marshal([]any{b.rebuildKey, b.Cutoff, b.Midnight, b.Frozen}) // it holds only plain values
	return string(label)
}

func packCheckpoint(packed []byte, studentID int64, tail []byte) []byte {
	if len(tail) == 0 {
		return packed
	}
	return append(boardstore.Pack(packed, studentID%shardStudents, int64(len(tail))), tail...)
}

// unpack adds the checkpoints of one snapshot row. If the row is damaged, it empties the whole map.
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

// checkpointsOf loads the checkpoints of the given students. The result also holds others from the same shards.
func (u *Updater) checkpointsOf(ctx context.Context, p plan, studentIDs []int64) (checkpoints, error) {
	snapshots, err := u.DB.Snapshots(ctx, p.snapshotSet(), checkpointsPeriod, shardsOf(studentIDs))
	if err != nil {
		return nil, fmt.Errorf("loading checkpoints: %w", err)
	}
	found := make(checkpoints, len(studentIDs))
	for _, snapshot := range snapshots {
		if err := found.unpack(snapshot); err != nil {
			return nil, fmt.Errorf("decoding checkpoints: %w", err)
		}
	}
	return found, nil
}

// dropCheckpoints deletes the given students' checkpoints. It reads each row in the transaction that rewrites it, so that a
// writer that was paused can't put a deleted checkpoint back.
func (u *Updater) dropCheckpoints(ctx context.Context, p plan, head boardstore.Head, studentIDs []int64) error {
	const shardsPerWrite = 16
	pacer := u.DB.Pacer()
	for shards := range slices.Chunk(shardsOf(studentIDs), shardsPerWrite) {
		err := pacer.Write(ctx, func(tx *store.Tx) error {
			if err := fenceAt(ctx, tx, head); err != nil {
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

// withoutStudents removes the students' checkpoints from the rows, and returns the rows that changed.
func withoutStudents(snapshots []store.PeriodSnapshot, studentIDs []int64) (changed []store.PeriodSnapshot) {
	for _, snapshot := range snapshots {
		remaining := checkpoints{}
		_ = remaining.unpack(snapshot) // a damaged row is emptied, and its students' ledgers are read instead
		for _, id := range studentIDs {
			delete(remaining, id)
		}
		packed := make([]byte, 0, len(snapshot.Scores))
		for id, tail := range remaining {
			packed = packCheckpoint(packed, id, tail)
		}
		if len(packed) < len(snapshot.Scores) {
			snapshot.Scores = packed
			changed = append(changed, snapshot)
		}
	}
	return changed
}

// compareCheckpoints adds to differing the students whose checkpoint doesn't lead to their right scores, or who have a
// checkpoint but are on no board.
func (u *Updater) compareCheckpoints(
	ctx context.Context, p plan, ledgers []model.Ledger, right map[int64]correction, differing map[int64]bool,
) error {
	tails, err := u.checkpointsOf(ctx, p, slices.Collect(maps.Keys(right)))
	if errors.Is(err, boardstore.ErrDamaged) {
		return nil // findSuspects reports the damage, once for each row
	}
	if err != nil {
		return err
	}
	for id, student := range right {
		if tails[id] != nil && student.Scores == nil {
			differing[id] = true
		}
	}
	for _, latest := range ledgers {
		if id := latest.StudentID; tails[id] != nil {
			latest.Entries = slices.DeleteFunc(slices.Clone(latest.Entries), func(entry scoring.Entry) bool { return entry.Day < p.current() })
			if resumed, err := p.fromTail(tails[id], latest); err != nil || !resumed.Equal(right[id].StudentScores) {
				differing[id] = true
			}
		}
	}
	return nil
}
