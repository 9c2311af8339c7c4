// Package board keeps sorted boards, in Redis or in the process.
//
// A campaign's boards are a generation: one table per slot (a period, or some other count), and one
// standing per student. This package works out every difference in Go, and hands a Store a patch of
// absolute values, which the store applies whole or not at all.
package board

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"
)

// ErrGone says that the store holds no such generation: it was replaced, or the data was lost.
var ErrGone = errors.New("the boards are not in the store")

// ErrFenced says that a write was refused because another writer has been there since.
var ErrFenced = errors.New("another writer changed the boards")

// Whole is the Keep of a slot that keeps every member in order.
const Whole = -1

// Slot describes one table of a generation.
type Slot struct {
	Name string
	// Keep is how many leaders stay in order. A slot that isn't Whole still ranks everyone,
	// from its count of each score, in a small fraction of the memory.
	Keep int
}

// Layout is what stays the same throughout a generation.
type Layout struct {
	Basis string // the caller's record of what the scores were computed under
	Slots []Slot
}

// Head identifies one version of a campaign's boards.
type Head struct {
	Campaign   int64
	Generation int64
	Sequence   int64
	AsOf       time.Time
	// Short says that so many leaders have left some slot that only a rebuild can refill it.
	Short bool
	Layout
}

// Slot returns the index of the named slot.
func (l Layout) Slot(name string) (int, bool) {
	index := slices.IndexFunc(l.Slots, func(slot Slot) bool { return slot.Name == name })
	return index, index >= 0
}

// Member is a student or a school with a positive score.
type Member struct {
	ID, Score int64
}

// Compare orders members best first, and equals by id.
func Compare(a, b Member) int {
	return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(a.ID, b.ID))
}

// Table is the content of one slot.
type Table struct {
	Leaders []Member        // the best students, in order
	Holders map[int64]int64 // how many students hold each score
	Schools map[int64]int64 // each school's sum
}

func newTable() Table { return Table{Holders: map[int64]int64{}, Schools: map[int64]int64{}} }

// Total returns how many students have a score.
func (t Table) Total() int64 {
	var total int64
	for _, count := range t.Holders {
		total += count
	}
	return total
}

// Want asks for one slot's table with at most so many leaders, or Whole for all.
type Want struct {
	Slot, Leaders int
}

// Store is where boards live. Methods that take a Head act on its generation, or return ErrGone.
type Store interface {
	// Name says which store this is.
	Name() string
	// Head returns the published version of a campaign's boards.
	Head(ctx context.Context, campaign int64) (Head, error)
	// Tables reads some slots at one moment.
	Tables(ctx context.Context, head Head, wants ...Want) ([]Table, error)
	// Standings reads students' standings. An unknown student has the zero Standing.
	Standings(ctx context.Context, head Head, ids ...int64) ([]Standing, error)
	// EachStanding visits every standing once, in no order.
	EachStanding(ctx context.Context, head Head, visit func(id int64, standing Standing)) error

	// near returns, for each of members, at least reach others on each side of where it stands or
	// would stand in a Whole slot, as far as there are so many.
	near(ctx context.Context, head Head, slot int, members []Member, reach int) ([][]Member, error)
	// begin makes an empty, unpublished generation, and drops older unpublished ones.
	begin(ctx context.Context, head Head) error
	// write applies a patch and stores next, if the generation is still at the sequence of head.
	write(ctx context.Context, head, next Head, change patch) error
	// publish switches readers to a generation, unless a newer one is published.
	publish(ctx context.Context, head Head) error
}

// patch holds absolute values. Zero, or nil, removes.
type patch struct {
	standings map[int64][]byte
	tables    map[int]tablePatch
}

func newPatch() patch { return patch{map[int64][]byte{}, map[int]tablePatch{}} }

type tablePatch struct {
	moves   []move
	holders map[int64]int64
	schools map[int64]int64
}

type move struct {
	id, from, to int64
}
