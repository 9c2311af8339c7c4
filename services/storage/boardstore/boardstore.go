// Package boardstore keeps sorted boards, in Redis or in the process.
//
// A campaign's boards are a generation: one standing per student, and for each slot (an open period, or
// some other count) a table in parts. This package works out every difference in Go, and hands a Store
// a patch of absolute values, which the store applies whole or not at all.
package boardstore

import (
	"context"
	"errors"
	"slices"
	"time"
)

// ErrGone says that the store holds no such generation: it was replaced, or the data was lost.
var ErrGone = errors.New("the boards are not in the store")

// ErrFenced says that a write was refused because another writer has been there since.
var ErrFenced = errors.New("another writer changed the boards")

// AllMembers is the Keep of a slot that also has every member in a sorted set.
const AllMembers = -1

// Slot describes one table of a generation.
type Slot struct {
	Name string
	// Keep is how many leaders each part lists. For a Whole slot, that is the layout's Leaders.
	Keep int
}

// Layout is what a generation's tables are made by.
type Layout struct {
	Basis   string // the caller's record of what the scores were computed under
	Slots   []Slot
	Leaders int
	Lots    TieBreaker
}

// Head identifies one version of a campaign's boards.
type Head struct {
	Campaign   int64
	Generation int64
	Sequence   int64
	AsOf       time.Time
	// Short says that so many leaders have left some part that only the standings can refill it.
	Short bool
	Layout
}

// Slot returns the index of the named slot.
func (l Layout) Slot(name string) (int, bool) {
	index := slices.IndexFunc(l.Slots, func(slot Slot) bool { return slot.Name == name })
	return index, index >= 0
}

func (l Layout) keep(slot int) int {
	if l.Slots[slot].Keep == AllMembers {
		return l.Leaders
	}
	return l.Slots[slot].Keep
}

// Member is a student or a group with a positive score.
type Member struct {
	ID, Score int64
}

// Store is where boards live. Methods that take a Head act on its generation, or return ErrGone.
type Store interface {
	// Name says which store this is.
	Name() string
	// Head returns the published version of a campaign's boards.
	Head(ctx context.Context, campaign int64) (Head, error)
	// StudentScores reads students' standings. An unknown student has the zero Standing.
	StudentScores(ctx context.Context, head Head, ids ...int64) ([]StudentScores, error)
	// EachStudent visits every standing once, in no order.
	EachStudent(ctx context.Context, head Head, visit func(id int64, studentScores StudentScores)) error
	// Drop removes all that the store holds of a campaign.
	Drop(ctx context.Context, campaign int64) error

	// parts reads the named parts of some slots at one moment. No names means all.
	parts(ctx context.Context, head Head, names map[int][]string) (map[int]map[string][]byte, error)
	// sorted returns the start of a Whole slot's set, or with Whole all of it. Its members are ring keys.
	sorted(ctx context.Context, head Head, slot, count int) ([]Member, error)
	// near returns, for each of members, at least reach others on each side of where it stands or
	// would stand in that set, as far as there are so many.
	near(ctx context.Context, head Head, slot int, members []Member, reach int) ([][]Member, error)

	// begin makes an empty, unpublished generation, and drops older unpublished ones.
	begin(ctx context.Context, head Head) error
	// write applies a patch and stores next, if the generation is still at the sequence of head.
	write(ctx context.Context, head, next Head, change patch) error
	// publish switches readers to a generation, unless a newer one is published. With a forebear, it takes
	// over that version's standings, and the sorted sets of the slots that both have.
	publish(ctx context.Context, head Head, forebear *Head) error
}

// patch holds absolute values. Zero, or nil, removes.
type patch struct {
	standings map[int64][]byte
	moves     map[int][]move // in the sorted sets, by slot
	parts     map[int]map[string][]byte
}

func newPatch() patch {
	return patch{standings: map[int64][]byte{}, moves: map[int][]move{}, parts: map[int]map[string][]byte{}}
}

type move struct {
	key, from, to int64
}

// move notes a student's new score in a slot's sorted set, if it has one.
func (p patch) move(layout Layout, slot int, id, from, to int64) {
	if layout.Slots[slot].Keep == AllMembers && from != to {
		p.moves[slot] = append(p.moves[slot], move{key: layout.Lots.zsetOrder(layout.Slots[slot].Name).key(id), from: from, to: to})
	}
}

func (p patch) setPart(slot int, name string, part Part) {
	if p.parts[slot] == nil {
		p.parts[slot] = map[string][]byte{}
	}
	p.parts[slot][name] = part.encode()
}
