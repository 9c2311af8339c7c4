package boardstore

import (
	"cmp"
	"hash/fnv"
	"slices"
)

// Compare orders members best first, and ties by ID.
func Compare(a, b Member) int { return TieOrder(0).Compare(a, b) }

// TieBreaker decides the order of members with equal scores, anew for each day. Without a salt, the lowest ID comes first.
type TieBreaker struct {
	Salt, Day int64
}

// TieOrder is the seed of one pseudo-random order of ties. Zero orders them by ID.
type TieOrder uint64

// Order returns the day's order of ties in one slot.
func (t TieBreaker) Order(slot string) TieOrder {
	if t.Salt == 0 {
		return 0
	}
	name := fnv.New64a()
	_, _ = name.Write([]byte(slot)) // a hash never fails to write
	return TieOrder(scramble(scramble(uint64(t.Salt)^name.Sum64()) + uint64(t.Day)))
}

// scramble is SplitMix64's finaliser. It is a bijection, so two IDs never get the same tie key.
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

// Compare orders members best first, and ties by their tie key.
func (o TieOrder) Compare(a, b Member) int {
	if a.Score != b.Score {
		return cmp.Compare(b.Score, a.Score)
	}
	return cmp.Compare(o.tieKey(a.ID), o.tieKey(b.ID))
}

// Best sorts members in place, and returns the first count.
func (o TieOrder) Best(members []Member, count int) []Member {
	slices.SortFunc(members, o.Compare)
	return members[:min(count, len(members))]
}

// zsetOrder is the order of ties in a slot's sorted set. It doesn't change by the day, since re-sorting everyone would make
// midnight slow. A member's key holds 20 bits of its tie-break hash, then its 40-bit student ID.
type zsetOrder TieOrder

const (
	idBits  = 40
	keyBits = 60
)

func (t TieBreaker) zsetOrder(slot string) zsetOrder {
	return zsetOrder(TieBreaker{Salt: t.Salt}.Order(slot))
}

func (z zsetOrder) key(id int64) int64 {
	return int64(TieOrder(z).tieKey(id)>>(64-keyBits+idBits))<<idBits | id
}

// withIDs turns the members' zsetOrder keys back into student IDs, in place.
func withIDs(members []Member) []Member {
	for i := range members {
		members[i].ID &= 1<<idBits - 1
	}
	return members
}
