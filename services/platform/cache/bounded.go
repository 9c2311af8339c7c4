package cache

import "github.com/maypok86/otter/v2"

// bounded is a cache with a size limit. It hides otter's generic types, which every package that could see them would compile again,
// at about ten seconds each.
type bounded interface {
	GetIfPresent(key any) (sized, bool)
	Set(key any, value sized) (sized, bool)
}

type sized struct {
	content any
	size    int
}

//go:noinline
func newBounded(limit uint64) bounded {
	return otter.Must(&otter.Options[any, sized]{
		MaximumWeight: limit,
		Weigher:       func(_ any, value sized) uint32 { return uint32(max(1, value.size)) },
	})
}
