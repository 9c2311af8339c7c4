package boardstore

import (
	"cmp"
	"context"
	"slices"
)

// A sorted set takes members in twice as fast when many come in its own order. They go in short writes, since readers wait for each.
const sortedAtOnce, membersPerWrite = 25_000, 5000

// Builder fills a new generation, which no reader sees until it is published.
type Builder struct {
	store   Store
	head    Head
	tally   *Tally
	waiting patch // the members that aren't in their sorted sets yet
}

// Begin starts the generation that head describes.
func Begin(ctx context.Context, store Store, head Head) (*Builder, error) {
	head.Sequence, head.Short = 0, false
	return &Builder{store: store, head: head, tally: head.Tally(), waiting: newPatch()}, store.begin(ctx, head)
}

// Add writes a batch of students, each of whom may be added only once.
func (b *Builder) Add(ctx context.Context, standings map[int64]StudentScores) error {
	change := newPatch()
	for id, studentScores := range standings {
		if studentScores.Scores == nil {
			continue
		}
		b.tally.Add(id, studentScores)
		change.standings[id] = studentScores.encode()
		for slot, score := range studentScores.Scores {
			b.waiting.move(b.head.Layout, slot, id, 0, score)
		}
	}
	if err := b.write(ctx, change); err != nil {
		return err
	}
	return b.writeMembers(ctx, sortedAtOnce)
}

// writeMembers fills the sets for which at least so many are waiting.
func (b *Builder) writeMembers(ctx context.Context, least int) error {
	for slot, waiting := range b.waiting.moves {
		if len(waiting) < least {
			continue
		}
		slices.SortFunc(waiting, func(x, y move) int { return cmp.Or(cmp.Compare(y.to, x.to), cmp.Compare(x.key, y.key)) })
		for moves := range slices.Chunk(waiting, membersPerWrite) {
			if err := b.write(ctx, patch{moves: map[int][]move{slot: moves}}); err != nil {
				return err
			}
		}
		b.waiting.moves[slot] = waiting[:0]
	}
	return nil
}

// Publish writes the tables and switches readers to the new generation in one step.
func (b *Builder) Publish(ctx context.Context) (Head, error) { return b.publish(ctx, nil) }

func (b *Builder) publish(ctx context.Context, forebear *Head) (Head, error) {
	if err := b.writeMembers(ctx, 1); err != nil {
		return Head{}, err
	}
	change := newPatch()
	for slot := range b.head.Slots {
		for name, part := range b.tally.Parts(slot) {
			change.setPart(slot, name, part)
		}
	}
	if err := b.write(ctx, change); err != nil {
		return Head{}, err
	}
	return b.head, b.store.publish(ctx, b.head, forebear)
}

func (b *Builder) write(ctx context.Context, change patch) error {
	previous := b.head
	b.head.Sequence++
	return b.store.write(ctx, previous, b.head, change)
}

// PublishSuccessor publishes a generation that has the tally's tables, and takes over the standings and sorted sets
// of its forebear as they are. That takes no longer for many students than for few. Rewrite must follow.
func PublishSuccessor(ctx context.Context, store Store, forebear, head Head, tally *Tally) (Head, error) {
	builder, err := Begin(ctx, store, head)
	if err != nil {
		return Head{}, err
	}
	builder.tally = tally
	return builder.publish(ctx, &forebear)
}

// Rewrite replaces some of the standings that head took over by those that its tally counted, once each.
func Rewrite(
	ctx context.Context, store Store, forebear, head Head, ids []int64, counted func(id int64, stored StudentScores) (StudentScores, error),
) (Head, error) {
	stored, err := store.StudentScores(ctx, head, ids...)
	if err != nil {
		return head, err
	}
	change := newPatch()
	for i, id := range ids {
		studentScores, err := counted(id, stored[i])
		if err != nil {
			return head, err
		}
		change.standings[id] = studentScores.encode()
		for index, slot := range head.Slots {
			var before int64
			if inherited, ok := forebear.Slot(slot.Name); ok {
				before = stored[i].Score(inherited)
			}
			change.move(head.Layout, index, id, before, studentScores.Score(index))
		}
	}
	next := head
	next.Sequence++
	return next, store.write(ctx, head, next, change)
}
