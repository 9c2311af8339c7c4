// Package memo keeps the latest version of values that are costly to make.
package memo

import (
	"fmt"

	"github.com/maypok86/otter/v2"
	"golang.org/x/sync/singleflight"
)

// Cache holds one value per key, and the version of the source that it was made from.
type Cache[Key, Version comparable, Value any] struct {
	entries *otter.Cache[Key, entry[Version, Value]]
	making  singleflight.Group
}

type entry[Version comparable, Value any] struct {
	version Version
	value   Value
}

// New returns a cache whose values' sizes add up to at most limit.
func New[Key, Version comparable, Value any](limit uint64, size func(Value) int) *Cache[Key, Version, Value] {
	return &Cache[Key, Version, Value]{entries: otter.Must(&otter.Options[Key, entry[Version, Value]]{
		MaximumWeight: limit,
		Weigher:       func(_ Key, e entry[Version, Value]) uint32 { return uint32(max(1, size(e.value))) },
	})}
}

// Get returns the key's value at version. Callers that miss together share one call of build.
// If that fails and an older value is at hand, Get returns the older value.
func (c *Cache[Key, Version, Value]) Get(key Key, version Version, build func() (Value, error)) (Value, error) {
	cached, found := c.entries.GetIfPresent(key)
	if found && cached.version == version {
		return cached.value, nil
	}
	made, err, _ := c.making.Do(fmt.Sprintf("%#v %#v", key, version), func() (any, error) {
		value, err := build()
		if err == nil {
			c.entries.Set(key, entry[Version, Value]{version, value})
		}
		return value, err
	})
	if err != nil && found {
		return cached.value, nil
	}
	value, _ := made.(Value) // a nil interface asserts to nothing
	return value, err
}
