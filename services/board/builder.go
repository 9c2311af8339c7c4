package board

import "context"

// Tally adds standings up into tables, from nothing.
type Tally struct {
	tables []Table
	keep   []int
	cutOff []Member // per slot, a member that no worse one can displace; zero until known
}

// NewTally returns a tally that lists keep(slot) leaders of each slot, or all for Whole.
func NewTally(slots []Slot, keep func(Slot) int) *Tally {
	tally := &Tally{cutOff: make([]Member, len(slots))}
	for _, slot := range slots {
		tally.tables = append(tally.tables, newTable())
		tally.keep = append(tally.keep, keep(slot))
	}
	return tally
}

// Add counts one student.
func (t *Tally) Add(id int64, standing Standing) {
	for slot, score := range standing.Scores {
		if score == 0 {
			continue
		}
		table, keep, member := &t.tables[slot], t.keep[slot], Member{id, score}
		table.Holders[score]++
		table.Schools[standing.School] += score
		if keep == 0 || Compare(member, t.cutOff[slot]) > 0 {
			continue
		}
		table.Leaders = append(table.Leaders, member)
		if len(table.Leaders) == 2*keep {
			table.Leaders = best(table.Leaders, keep)
			t.cutOff[slot] = table.Leaders[keep-1]
		}
	}
}

// Table returns one slot's sums so far.
func (t *Tally) Table(slot int) Table {
	table, keep := t.tables[slot], t.keep[slot]
	if keep == Whole {
		keep = len(table.Leaders)
	}
	table.Leaders = best(table.Leaders, keep)
	return table
}

// Builder fills a new generation, which no reader sees until it is published.
type Builder struct {
	store Store
	head  Head
	tally *Tally
}

// Begin starts the generation that head describes.
func Begin(ctx context.Context, store Store, head Head) (*Builder, error) {
	head.Sequence, head.Short = 0, false
	// Whole slots go to the store as they come, so the tally needn't hold their members.
	tally := NewTally(head.Slots, func(slot Slot) int { return max(slot.Keep, 0) })
	return &Builder{store, head, tally}, store.begin(ctx, head)
}

// Add writes a batch of students, each of whom may be added only once.
func (b *Builder) Add(ctx context.Context, standings map[int64]Standing) error {
	change := newPatch()
	for id, standing := range standings {
		if standing.Scores != nil {
			b.tally.Add(id, standing)
			change.standings[id] = standing.encode()
		}
	}
	for index, slot := range b.head.Slots {
		if slot.Keep != Whole {
			continue
		}
		moves := make([]move, 0, len(standings))
		for id, standing := range standings {
			if score := standing.Score(index); score > 0 {
				moves = append(moves, move{id: id, to: score})
			}
		}
		change.tables[index] = tablePatch{moves: moves}
	}
	return b.write(ctx, change)
}

// Publish writes the sums and switches readers to the new generation in one step.
func (b *Builder) Publish(ctx context.Context) (Head, error) {
	for slot := range b.head.Slots {
		table := b.tally.Table(slot)
		sums := tablePatch{movesBetween(nil, table.Leaders), table.Holders, table.Schools}
		if err := b.write(ctx, patch{tables: map[int]tablePatch{slot: sums}}); err != nil {
			return Head{}, err
		}
	}
	return b.head, b.store.publish(ctx, b.head)
}

func (b *Builder) write(ctx context.Context, change patch) error {
	previous := b.head
	b.head.Sequence++
	return b.store.write(ctx, previous, b.head, change)
}
