package rankings

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"

	"daka/services/board"
	"daka/services/scoring"
	"daka/services/store"
)

// A reserve is a copy in SQL of what a standing recalls, made at midnight or in a rebuild. With the current day's entries it gives
// the standing again, so boards that are lost come back without a pass over the whole ledger. A change to a closed day
// removes its student's reserve. Reserves are stored as the seals of this period.
const reservesPeriod = "reserves"

// reserves are encoded recalls, by student.
type reserves map[int64][]byte

// reservesLabel is equal for two bases under which the same ledger gives the same recall.
func (b basis) reservesLabel() string {
	label, _ := json.Marshal([]any{b.grounds, b.Cutoff, b.Midnight, b.Frozen}) // it holds only plain values
	return string(label)
}

func packReserve(packed []byte, studentID int64, recalled []byte) []byte {
	if len(recalled) == 0 {
		return packed
	}
	return append(board.Pack(packed, studentID%shardStudents, int64(len(recalled))), recalled...)
}

// unpack adds the reserves of a seal. A damaged one leaves none at all.
func (all reserves) unpack(seal store.Seal) error {
	u := board.Unpacker{Rest: seal.Scores}
	for len(u.Rest) > 0 {
		id := seal.Shard*shardStudents + u.Number()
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

// reservesOf holds at least those of some students who have one.
func (k *Keeper) reservesOf(ctx context.Context, p plan, studentIDs []int64) (reserves, error) {
	seals, err := k.DB.Seals(ctx, p.sealing(), reservesPeriod, shardsOf(studentIDs))
	found := make(reserves, len(studentIDs))
	for i := 0; i < len(seals) && err == nil; i++ {
		err = found.unpack(seals[i])
	}
	return found, err
}

// dropReserves reads each seal in the transaction that writes it, so that a writer who was paused can't put one back.
func (k *Keeper) dropReserves(ctx context.Context, p plan, head board.Head, studentIDs []int64) error {
	const shardsPerWrite = 16
	pacer := k.DB.Pacer()
	for shards := range slices.Chunk(shardsOf(studentIDs), shardsPerWrite) {
		err := pacer.Write(ctx, func(tx *store.Tx) error {
			if err := holdAt(ctx, tx, head); err != nil {
				return err
			}
			seals, err := tx.Seals(ctx, p.sealing(), reservesPeriod, shards)
			if err != nil {
				return err
			}
			return tx.SaveSeals(ctx, p.sealing(), withoutStudents(seals, studentIDs))
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// withoutStudents returns the seals that held a reserve of some students, as they are without it.
func withoutStudents(seals []store.Seal, studentIDs []int64) (changed []store.Seal) {
	for _, seal := range seals {
		kept := reserves{}
		_ = kept.unpack(seal) // if it is damaged, their ledgers will do instead
		for _, id := range studentIDs {
			delete(kept, id)
		}
		packed := make([]byte, 0, len(seal.Scores))
		for id, recalled := range kept {
			packed = packReserve(packed, id, recalled)
		}
		if len(packed) < len(seal.Scores) {
			seal.Scores = packed
			changed = append(changed, seal)
		}
	}
	return changed
}

// compareReserves notes the students whose reserve wouldn't give their right standing, and those who have one but are on no board.
func (k *Keeper) compareReserves(
	ctx context.Context, p plan, ledgers []store.Ledger, right map[int64]correction, differing map[int64]bool,
) error {
	recalled, err := k.reservesOf(ctx, p, slices.Collect(maps.Keys(right)))
	if errors.Is(err, board.ErrDamaged) {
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
			if resumed, err := p.fromLatest(recalled[id], latest); err != nil || !resumed.Equal(right[id].Standing) {
				differing[id] = true
			}
		}
	}
	return nil
}
