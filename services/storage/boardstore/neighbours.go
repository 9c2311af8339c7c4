package boardstore

import (
	"context"
	"slices"
)

// Neighbours returns, for each of members, count consecutive members of an AllMembers slot, with that member as near the
// middle as the ends allow. The member's score may be newer than the stored one.
func Neighbours(ctx context.Context, store Store, head Head, slot int, members []Member, count int) ([][]Member, error) {
	name := head.Slots[slot].Name
	keyed := make([]Member, len(members))
	for i, member := range members {
		keyed[i] = Member{ID: head.TieBreak.zsetOrder(name).key(member.ID), Score: member.Score}
	}
	around, err := store.near(ctx, head, slot, keyed, count)
	if err != nil {
		return nil, err
	}
	for i, member := range members {
		near := append(slices.DeleteFunc(around[i], func(other Member) bool { return other.ID == keyed[i].ID }), keyed[i])
		slices.SortFunc(near, Compare)
		near = withIDs(near)
		// Order ties as the public board does, unless the member's tie fills the whole window: then any few of it will do.
		if len(near) <= count || near[0].Score != member.Score || near[len(near)-1].Score != member.Score {
			slices.SortFunc(near, head.TieBreak.Order(name).Compare)
		}
		start := max(0, min(slices.Index(near, member)-count/2, len(near)-count))
		around[i] = near[start:min(start+count, len(near))]
	}
	return around, nil
}

// Sorted returns the first count members of a slot's sorted set, or all of them with AllMembers.
func Sorted(ctx context.Context, store Store, head Head, slot, count int) ([]Member, error) {
	members, err := store.sorted(ctx, head, slot, count)
	return withIDs(members), err
}
