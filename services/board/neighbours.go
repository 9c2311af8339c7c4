package board

import (
	"context"
	"slices"
)

// Neighbours returns count consecutive members of a Whole slot, with member as near their middle
// as the ends allow. The member's score may be newer than the stored one.
func Neighbours(ctx context.Context, store Store, head Head, slot int, member Member, count int) ([]Member, error) {
	near, err := store.near(ctx, head, slot, member, count)
	if err != nil {
		return nil, err
	}
	near = append(slices.DeleteFunc(near, func(other Member) bool { return other.ID == member.ID }), member)
	slices.SortFunc(near, Compare)
	start := max(0, min(slices.Index(near, member)-count/2, len(near)-count))
	return near[start:min(start+count, len(near))], nil
}
