package boardstore

import (
	"cmp"
	"hash/fnv"
	"slices"
)

// Compare orders members best first, and equals by id.
func Compare(a, b Member) int { return TieOrder(0).Compare(a, b) }

// TieBreaker decide who stands first among equals. Without a salt, that is the lowest id.
type TieBreaker struct {
	Salt, Day int64
}

// TieOrder is one drawing of lots.
type TieOrder uint64

// Order returns the day's order in one slot.
func (l TieBreaker) Order(slot string) TieOrder {
	if l.Salt == 0 {
		return 0
	}
	name := fnv.New64a()
	_, _ = name.Write([]byte(slot)) // a hash takes everything
	return TieOrder(scramble(scramble(uint64(l.Salt)^name.Sum64()) + uint64(l.Day)))
}

// scramble is SplitMix64's finaliser, which maps no two numbers to one.
func scramble(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

func (o TieOrder) tieKey(id int64) uint64 {
	if o == 0 {
		return uint64(id)
	}
	return scramble(uint64(o) ^ scramble(uint64(id)))
}

// Compare orders members best first, and equals by lot.
func (o TieOrder) Compare(a, b Member) int {
	if a.Score != b.Score {
		return cmp.Compare(b.Score, a.Score)
	}
	return cmp.Compare(o.tieKey(a.ID), o.tieKey(b.ID))
}

// Best sorts members, and returns the first few.
func (o TieOrder) Best(members []Member, count int) []Member {
	slices.SortFunc(members, o.Compare)
	return members[:min(count, len(members))]
}

// zsetOrder is the order of equals in a slot's sorted set. It lasts as long as the slot, since sorting
// everyone anew would make midnight slow. A key is an id behind the start of its lot.
type zsetOrder TieOrder

const (
	idBits  = 40
	keyBits = 60
)

func (l TieBreaker) zsetOrder(slot string) zsetOrder {
	return zsetOrder(TieBreaker{Salt: l.Salt}.Order(slot))
}

func (r zsetOrder) key(id int64) int64 {
	return int64(TieOrder(r).tieKey(id)>>(64-keyBits+idBits))<<idBits | id
}

// withIDs turns the ring keys of members back into ids.
func withIDs(members []Member) []Member {
	for i := range members {
		members[i].ID &= 1<<idBits - 1
	}
	return members
}
