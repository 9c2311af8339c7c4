package board

import (
	"context"
	"math"
)

// Table is the content of one slot.
//
// Deprecated: Use Parts.
type Table struct {
	Leaders []Member        // the best students, in order
	Holders map[int64]int64 // how many students hold each score
	Schools map[int64]int64 // each school's sum
}

// Total returns how many students have a score.
func (t Table) Total() int64 { return Part{Holders: t.Holders}.Total() }

// Want asks for one slot's table with at most so many leaders, or Whole for all.
//
// Deprecated: Use Read.
type Want struct {
	Slot, Leaders int
}

// NewTally returns a tally that lists keep(slot) leaders of each slot, or all for Whole.
//
// Deprecated: Use Layout.Tally.
func NewTally(slots []Slot, keep func(Slot) int) *Tally {
	layout := Layout{Leaders: math.MaxInt}
	for _, slot := range slots {
		layout.Slots = append(layout.Slots, Slot{slot.Name, keep(slot)})
	}
	return layout.Tally()
}

// Table returns one slot's sums so far.
//
// Deprecated: Use Parts.
func (t *Tally) Table(slot int) Table {
	return tableOf(t.Parts(slot), t.counts[slot].order, t.counts[slot].keep)
}

// Tables implements Store.
//
// Deprecated: Use Read and Sorted.
func (m *Memory) Tables(ctx context.Context, head Head, wants ...Want) ([]Table, error) {
	return tables(ctx, m, head, wants)
}

// Tables implements Store.
//
// Deprecated: Use Read and Sorted.
func (r *Redis) Tables(ctx context.Context, head Head, wants ...Want) ([]Table, error) {
	return tables(ctx, r, head, wants)
}

func tables(ctx context.Context, store Store, head Head, wants []Want) ([]Table, error) {
	tables := make([]Table, len(wants))
	for i, want := range wants {
		parts, err := Read(ctx, store, head, want.Slot)
		slot, count := head.Slots[want.Slot], head.keep(want.Slot)
		if want.Leaders != Whole {
			count = min(count, want.Leaders)
		}
		tables[i] = tableOf(parts, head.Lots.Order(slot.Name), count)
		if err == nil && slot.Keep == Whole && want.Leaders != 0 {
			tables[i].Leaders, err = Sorted(ctx, store, head, want.Slot, want.Leaders)
		}
		if err != nil {
			return nil, err
		}
	}
	return tables, nil
}

func tableOf(parts Parts, order Order, leaders int) Table {
	whole := parts.Merged()
	return Table{order.Best(whole.Leaders, leaders), whole.Holders, whole.SchoolCredits()}
}
