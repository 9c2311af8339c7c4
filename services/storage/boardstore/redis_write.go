package boardstore

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/redis/go-redis/v9"
)

func (r *Redis) begin(ctx context.Context, head Head) error {
	layout, err := json.Marshal(head.Layout)
	if err != nil {
		return err
	}
	keys := r.keys(head.Campaign, head.Generation)
	owned := []string{keys.state(), keys.studentScores()}
	for _, slot := range head.Slots {
		owned = append(owned, keys.sortedSet(slot), keys.parts(slot))
	}
	ownedList, err := json.Marshal(owned)
	if err != nil {
		return err
	}
	return r.runFenced(ctx, beginScript,
		[]string{keys.published(), keys.generations(), keys.state(), keys.studentScores()},
		head.Generation, ownedList, layout, head.AsOf.UnixMilli(), presentField)
}

func (r *Redis) publish(ctx context.Context, head Head, predecessor *Head) error {
	keys := r.keys(head.Campaign, head.Generation)
	names := []string{keys.published(), keys.generations(), keys.state()}
	args := []any{head.Generation, head.Sequence}
	if predecessor != nil {
		old := r.keys(head.Campaign, predecessor.Generation)
		names = append(names, old.state(), old.studentScores(), keys.studentScores())
		args = append(args, predecessor.Sequence)
		for _, slot := range head.Slots {
			names = append(names, old.sortedSet(slot), keys.sortedSet(slot))
		}
	}
	return r.runFenced(ctx, publishScript, names, args...)
}

// Drop implements Store.
func (r *Redis) Drop(ctx context.Context, campaign int64) error {
	keys := r.keys(campaign, 0)
	return dropScript.Run(ctx, r.client, []string{keys.published(), keys.generations()}).Err()
}

func (r *Redis) write(ctx context.Context, head, next Head, change patch) error {
	layout, err := json.Marshal(next.Layout)
	if err != nil {
		return err
	}
	keys := r.keys(head.Campaign, head.Generation)
	batch := commandBatch{keys: []string{keys.state()}, args: []any{head.Sequence}}
	addFields(&batch, keys.studentScores(), change.students)
	for slot, parts := range change.parts {
		addFields(&batch, keys.parts(head.Slots[slot]), parts)
	}
	for slot, moves := range change.moves {
		batch.addMoves(keys.sortedSet(head.Slots[slot]), moves)
	}
	batch.add("HSET", keys.state(),
		[]any{"sequence", next.Sequence, "as_of", next.AsOf.UnixMilli(), "short", next.NeedsRefill, "layout", layout})
	return r.runFenced(ctx, writeScript, batch.keys, batch.args...)
}

func (r *Redis) runFenced(ctx context.Context, script *redis.Script, keys []string, args ...any) error {
	accepted, err := script.Run(ctx, r.client, keys, args...).Bool()
	if err != nil {
		return err
	}
	if !accepted {
		return ErrFenced
	}
	return nil
}

// commandBatch lays commands out as writeScript reads them.
type commandBatch struct {
	keys []string
	args []any
}

func (b *commandBatch) add(command, key string, args []any) {
	const mostThatLuaUnpacks = 4000
	for part := range slices.Chunk(args, mostThatLuaUnpacks) {
		b.keys = append(b.keys, key)
		b.args = append(append(b.args, command, len(part)), part...)
	}
}

func (b *commandBatch) addMoves(key string, moves []move) {
	var set, remove []any
	for _, move := range moves {
		if move.to == 0 {
			remove = append(remove, memberName(move.key))
		} else {
			set = append(set, -move.to, memberName(move.key))
		}
	}
	b.add("ZADD", key, set)
	b.add("ZREM", key, remove)
}

func addFields[Field comparable](b *commandBatch, key string, fields map[Field][]byte) {
	var set, remove []any
	for field, packed := range fields {
		if packed == nil {
			remove = append(remove, field)
		} else {
			set = append(set, field, packed)
		}
	}
	b.add("HSET", key, set)
	b.add("HDEL", key, remove)
}
