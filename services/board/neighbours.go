package board

import (
	"context"
	"slices"
)

// Neighbours returns, for each of members, count consecutive members of a Whole slot, with it as near
// their middle as the ends allow. Its score may be newer than the stored one.
func Neighbours(ctx context.Context, store Store, head Head, slot int, members []Member, count int) ([][]Member, error) {
	around, err := store.near(ctx, head, slot, members, count)
	if err != nil {
		return nil, err
	}
	for i, member := range members {
		near := append(slices.DeleteFunc(around[i], func(other Member) bool { return other.ID == member.ID }), member)
		slices.SortFunc(near, Compare)
		start := max(0, min(slices.Index(near, member)-count/2, len(near)-count))
		around[i] = near[start:min(start+count, len(near))]
	}
	return around, nil
}
