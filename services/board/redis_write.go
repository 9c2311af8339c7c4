package board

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
	owned := []string{keys.state(), keys.standings()}
	for _, slot := range head.Slots {
		owned = append(owned, keys.students(slot), keys.schools(slot), keys.holders(slot))
	}
	ownedList, err := json.Marshal(owned)
	if err != nil {
		return err
	}
	return r.runFenced(ctx, beginScript,
		[]string{keys.published(), keys.generations(), keys.state(), keys.standings()},
		head.Generation, ownedList, layout, head.AsOf.UnixMilli(), present)
}

func (r *Redis) publish(ctx context.Context, head Head) error {
	keys := r.keys(head.Campaign, head.Generation)
	return r.runFenced(ctx, publishScript, []string{keys.published(), keys.generations(), keys.state()},
		head.Generation, head.Sequence)
}

func (r *Redis) write(ctx context.Context, head, next Head, change patch) error {
	keys := r.keys(head.Campaign, head.Generation)
	batch := commandBatch{keys: []string{keys.state()}, args: []any{head.Sequence}}
	var set, remove []any
	for id, packed := range change.standings {
		if packed == nil {
			remove = append(remove, id)
		} else {
			set = append(set, id, packed)
		}
	}
	batch.add("HSET", keys.standings(), set)
	batch.add("HDEL", keys.standings(), remove)
	for index, table := range change.tables {
		batch.addTable(keys, head.Slots[index], table)
	}
	batch.add("HSET", keys.state(),
		[]any{"sequence", next.Sequence, "as_of", next.AsOf.UnixMilli(), "short", next.Short})
	return r.runFenced(ctx, writeScript, batch.keys, batch.args...)
}

func (r *Redis) runFenced(ctx context.Context, script *redis.Script, keys []string, args ...any) error {
	accepted, err := script.Run(ctx, r.client, keys, args...).Bool()
	if err == nil && !accepted {
		return ErrFenced
	}
	return err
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

func (b *commandBatch) addTable(keys keys, slot Slot, table tablePatch) {
	var set, remove []any
	for _, move := range table.moves {
		if move.to == 0 {
			remove = append(remove, memberName(move.id))
		} else {
			set = append(set, -move.to, memberName(move.id))
		}
	}
	b.add("ZADD", keys.students(slot), set)
	b.add("ZREM", keys.students(slot), remove)

	set, remove = split(table.schools, func(school, sum int64) []any { return []any{sum, school} })
	b.add("ZADD", keys.schools(slot), set)
	b.add("ZREM", keys.schools(slot), remove)

	set, remove = split(table.holders, func(score, count int64) []any { return []any{score, count} })
	b.add("HSET", keys.holders(slot), set)
	b.add("HDEL", keys.holders(slot), remove)
}

func split(values map[int64]int64, pair func(key, value int64) []any) (set, remove []any) {
	for key, value := range values {
		if value == 0 {
			remove = append(remove, key)
		} else {
			set = append(set, pair(key, value)...)
		}
	}
	return set, remove
}
