package rankings

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"

	"daka/services/board"
	"daka/services/store"
)

// A spare is a copy in SQL of what a standing recalls, made at midnight or in a rebuild. With the current day's entries it gives
// the standing again, so boards that are lost come back without a pass over the whole ledger. A change to a closed day
// removes its student's spare. Spares are stored as the seals of this period.
const sparesPeriod = "spares"

// spares are encoded recalls, by student.
type spares map[int64][]byte

// sparesLabel is equal for two bases under which the same ledger gives the same recall.
func (b basis) sparesLabel() string {
	label, _ := json.Marshal([]any{b.grounds, b.Cutoff, b.Frozen}) // it holds only plain values
	return string(label)
}

func packSpare(packed []byte, studentID int64, recalled []byte) []byte {
	if len(recalled) == 0 {
		return packed
	}
	return append(board.Pack(packed, studentID%shardStudents, int64(len(recalled))), recalled...)
}

func (s spares) unpack(seal store.Seal) error {
	u := board.Unpacker{Rest: seal.Scores}
	for len(u.Rest) > 0 {
		id := seal.Shard*shardStudents + u.Number()
		s[id] = u.Bytes()
	}
	return u.Err
}

func (k *Keeper) sealsOfSpares(ctx context.Context, p plan, studentIDs []int64) ([]store.Seal, error) {
	shards := map[int64]bool{}
	for _, id := range studentIDs {
		shards[shardOf(id)] = true
	}
	return k.DB.Seals(ctx, p.sealing(), sparesPeriod, slices.Collect(maps.Keys(shards)))
}

// sparesOf holds at least those of some students who have one.
func (k *Keeper) sparesOf(ctx context.Context, p plan, studentIDs []int64) (spares, error) {
	seals, err := k.sealsOfSpares(ctx, p, studentIDs)
	found := make(spares, len(studentIDs))
	for _, seal := range seals {
		err = cmp.Or(err, found.unpack(seal))
	}
	return found, err
}

// withoutSpares returns the seals that hold a spare of some students, as they are without it.
func (k *Keeper) withoutSpares(ctx context.Context, p plan, studentIDs []int64) (changed []store.Seal, err error) {
	seals, err := k.sealsOfSpares(ctx, p, studentIDs)
	for _, seal := range seals {
		kept := spares{}
		if kept.unpack(seal) != nil {
			clear(kept) // their ledgers will do instead
		}
		for _, id := range studentIDs {
			delete(kept, id)
		}
		packed := make([]byte, 0, len(seal.Scores))
		for id, recalled := range kept {
			packed = packSpare(packed, id, recalled)
		}
		if len(packed) < len(seal.Scores) {
			seal.Scores = packed
			changed = append(changed, seal)
		}
	}
	return changed, err
}
