package boardstore

import (
	"cmp"
	"context"
	"slices"
)

const (
	// membersPerSort is how many members are buffered for a sorted set. Sorting them first halves the time that Redis spends in ZADD.
	membersPerSort = 25_000
	// membersPerWrite keeps each write short, since readers wait for it.
	membersPerWrite = 5000
)

// Builder fills a new generation, which no reader sees until it is published.
type Builder struct {
	store   Store
	head    Head
	tally   *Tally
	waiting patch // the members that aren't in their sorted sets yet
}

// Begin starts the generation that head describes.
func Begin(ctx context.Context, store Store, head Head) (*Builder, error) {
	head.Sequence = 0
	head.NeedsRefill = false
	if err := store.begin(ctx, head); err != nil {
		return nil, err
	}
	return &Builder{store: store, head: head, tally: head.Tally(), waiting: newPatch()}, nil
}

// Add writes a batch of students, each of whom may be added only once.
func (b *Builder) Add(ctx context.Context, students map[int64]StudentScores) error {
	change := newPatch()
	for id, studentScores := range students {
		if studentScores.Scores == nil {
			continue
		}
		b.tally.Add(id, studentScores)
		change.students[id] = studentScores.encode()
		for slot, score := range studentScores.Scores {
			b.waiting.move(b.head.Layout, slot, id, 0, score)
		}
	}
	if err := b.write(ctx, change); err != nil {
		return err
	}
	return b.writeMembers(ctx, membersPerSort)
}

// writeMembers flushes the buffer of each sorted set that has least or more members waiting.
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

func (b *Builder) publish(ctx context.Context, predecessor *Head) (Head, error) {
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
	return b.head, b.store.publish(ctx, b.head, predecessor)
}

func (b *Builder) write(ctx context.Context, change patch) error {
	previous := b.head
	b.head.Sequence++
	return b.store.write(ctx, previous, b.head, change)
}

// PublishSuccessor publishes a generation with the tally's tables. It takes over the predecessor's student scores and sorted
// sets unchanged, so its cost doesn't grow with the number of students. The caller must then Rewrite every student.
func PublishSuccessor(ctx context.Context, store Store, predecessor, head Head, tally *Tally) (Head, error) {
	builder, err := Begin(ctx, store, head)
	if err != nil {
		return Head{}, err
	}
	builder.tally = tally
	return builder.publish(ctx, &predecessor)
}

// Rewrite brings some of the student scores that head took over up to date. counted must return the scores that went into
// the tally, since Rewrite leaves the tables alone. Rewrite each student only once.
func Rewrite(
	ctx context.Context, store Store, predecessor, head Head, ids []int64,
	counted func(id int64, stored StudentScores) (StudentScores, error),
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
		change.students[id] = studentScores.encode()
		for index, slot := range head.Slots {
			var before int64
			if inherited, ok := predecessor.Slot(slot.Name); ok {
				before = stored[i].Score(inherited)
			}
			change.move(head.Layout, index, id, before, studentScores.Score(index))
		}
	}
	next := head
	next.Sequence++
	return next, store.write(ctx, head, next, change)
}
