// Package boardstore stores the boards of open periods, in Redis or in memory. Start at Store and Update.
//
// A campaign's boards form a generation. It holds each student's scores, and a table for each slot (an open period, or some
// other count). A table has one Part for each district and division. All arithmetic happens here in Go: a Store only
// receives a patch of absolute values, which it applies atomically, so a write can be repeated.
package boardstore

import (
	"context"
	"errors"
	"slices"
	"time"
)

// ErrGone says that the store holds no such generation: it was replaced, or the data was lost.
var ErrGone = errors.New("the boards are not in the store")

// ErrFenced says that a write was refused because its Head is stale: another writer has changed the boards since.
var ErrFenced = errors.New("another writer changed the boards")

// AllMembers means no limit. As a Slot's Keep, it says that the slot also keeps every student in a sorted set.
const AllMembers = -1

// Slot describes one table of a generation.
type Slot struct {
	Name string
	// Keep is how many leaders each part lists. With AllMembers, each part lists Layout.Leaders.
	Keep int
}

// Layout describes a generation's tables. Redis stores it as JSON, so the JSON names here, in Slot and in TieBreaker must not change.
type Layout struct {
	Basis    string // opaque here: the caller's record of what the scores were computed under
	Slots    []Slot
	Leaders  int        // how many leaders each part of an AllMembers slot lists
	TieBreak TieBreaker `json:"Lots"`
}

// Head identifies one version of a campaign's boards. Its Generation and Sequence are the fencing token of every write.
type Head struct {
	Campaign   int64
	Generation int64     // goes up with each rebuild and each midnight
	Sequence   int64     // goes up with each update within the generation
	AsOf       time.Time // every change made before this moment is included
	// NeedsRefill says that some part has lost so many leaders that it must be counted again from all students' scores.
	NeedsRefill bool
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
	// StudentScores reads the scores of the given students. An unknown student gets the zero value.
	StudentScores(ctx context.Context, head Head, ids ...int64) ([]StudentScores, error)
	// EachStudent visits every student's scores once, in no particular order.
	EachStudent(ctx context.Context, head Head, visit func(id int64, studentScores StudentScores)) error
	// Drop removes all that the store holds of a campaign.
	Drop(ctx context.Context, campaign int64) error

	// parts atomically reads the named parts of each slot. A nil list of names means all of the slot's parts.
	parts(ctx context.Context, head Head, names map[int][]string) (map[int]map[string][]byte, error)
	// sorted returns the first count members of a slot's sorted set, or all with AllMembers. Their IDs are zsetOrder keys.
	sorted(ctx context.Context, head Head, slot, count int) ([]Member, error)
	// near returns, for each of members, at least reach entries of the sorted set on each side of where the member is or would
	// be. It returns fewer only at the ends of the set.
	near(ctx context.Context, head Head, slot int, members []Member, reach int) ([][]Member, error)

	// begin makes an empty, unpublished generation, and drops older unpublished ones.
	begin(ctx context.Context, head Head) error
	// write applies a patch and stores next, if the generation is still at the sequence of head.
	write(ctx context.Context, head, next Head, change patch) error
	// publish switches readers to a generation, unless a newer one is published. Given a predecessor, the generation takes
	// over its student scores, and the sorted sets of the slots that both have.
	publish(ctx context.Context, head Head, predecessor *Head) error
}

// patch is one atomic write. It holds absolute values, never increments; a nil value or a zero score removes the item.
type patch struct {
	students map[int64][]byte
	moves    map[int][]move // in the sorted sets, by slot
	parts    map[int]map[string][]byte
}

func newPatch() patch {
	return patch{students: map[int64][]byte{}, moves: map[int][]move{}, parts: map[int]map[string][]byte{}}
}

// move changes the score of one key in a sorted set. A score of zero means that the key is absent.
type move struct {
	key, from, to int64
}

// move notes a student's new score in a slot's sorted set, if it has one.
func (p patch) move(layout Layout, slot int, id, from, to int64) {
	if layout.Slots[slot].Keep == AllMembers && from != to {
		p.moves[slot] = append(p.moves[slot], move{key: layout.TieBreak.zsetOrder(layout.Slots[slot].Name).key(id), from: from, to: to})
	}
}

func (p patch) setPart(slot int, name string, part Part) {
	if p.parts[slot] == nil {
		p.parts[slot] = map[string][]byte{}
	}
	p.parts[slot][name] = part.encode()
}
