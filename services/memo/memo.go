// Package memo keeps the latest version of values that are costly to make.
package memo

import (
	"errors"
	"sync"
	"time"
)

// patience is how long a caller waits for another's build, if an older value would do.
const patience = 500 * time.Millisecond

var errAbandoned = errors.New("making a shared value panicked")

// Cache holds one value per key, and the version of the source that it was made from.
type Cache[Key, Version comparable, Value any] struct {
	entries bounded
	size    func(Value) int
	// singleflight can't tell those who wait from the one who builds, who mustn't leave early.
	making sync.Map // order to *making
}

type entry[Version comparable, Value any] struct {
	version Version
	value   Value
}

type order[Key, Version comparable] struct {
	key     Key
	version Version
}

type making[Value any] struct {
	done  chan struct{}
	value Value
	err   error
}

// New returns a cache whose values' sizes add up to at most limit.
func New[Key, Version comparable, Value any](limit uint64, size func(Value) int) *Cache[Key, Version, Value] {
	return &Cache[Key, Version, Value]{entries: newBounded(limit), size: size}
}

// Get returns the key's value at version. Callers that miss together share one call of build.
// If that fails or hangs and an older value is at hand, Get returns the older value.
func (c *Cache[Key, Version, Value]) Get(key Key, version Version, build func() (Value, error)) (Value, error) {
	held, found := c.entries.GetIfPresent(key)
	cached, _ := held.content.(*entry[Version, Value])
	if found && cached.version == version {
		return cached.value, nil
	}
	stored, begun := c.making.LoadOrStore(order[Key, Version]{key, version}, &making[Value]{done: make(chan struct{}), err: errAbandoned})
	m := stored.(*making[Value])
	var tired <-chan time.Time
	if !begun {
		c.make(key, version, m, build)
	} else if found {
		tired = time.After(patience)
	}
	select {
	case <-m.done:
		if m.err == nil || !found {
			return m.value, m.err
		}
	case <-tired:
	}
	return cached.value, nil
}

func (c *Cache[Key, Version, Value]) make(key Key, version Version, m *making[Value], build func() (Value, error)) {
	defer close(m.done)
	defer c.making.Delete(order[Key, Version]{key, version})
	if m.value, m.err = build(); m.err == nil {
		c.entries.Set(key, sized{&entry[Version, Value]{version, m.value}, c.size(m.value)})
	}
}
