package boardstore

import (
	"context"
	"slices"
)

// Neighbours returns, for each of members, count consecutive members of a Whole slot, with it as near
// their middle as the ends allow. Its score may be newer than the stored one.
func Neighbours(ctx context.Context, store Store, head Head, slot int, members []Member, count int) ([][]Member, error) {
	name := head.Slots[slot].Name
	keyed := make([]Member, len(members))
	for i, member := range members {
		keyed[i] = Member{ID: head.Lots.zsetOrder(name).key(member.ID), Score: member.Score}
	}
	around, err := store.near(ctx, head, slot, keyed, count)
	if err != nil {
		return nil, err
	}
	for i, member := range members {
		near := append(slices.DeleteFunc(around[i], func(other Member) bool { return other.ID == keyed[i].ID }), keyed[i])
		slices.SortFunc(near, Compare)
		// A tie that is here whole stands as on the public board. Of a larger one, any few will do.
		if near = withIDs(near); len(near) <= count || near[0].Score != member.Score || near[len(near)-1].Score != member.Score {
			slices.SortFunc(near, head.Lots.Order(name).Compare)
		}
		start := max(0, min(slices.Index(near, member)-count/2, len(near)-count))
		around[i] = near[start:min(start+count, len(near))]
	}
	return around, nil
}

// Sorted returns the first few members of a Whole slot's sorted set, or with Whole all of them.
func Sorted(ctx context.Context, store Store, head Head, slot, count int) ([]Member, error) {
	members, err := store.sorted(ctx, head, slot, count)
	return withIDs(members), err
}
