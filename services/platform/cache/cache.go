// Package cache keeps the latest version of values that are costly to make.
package cache

import (
	"context"
	"errors"
	"sync"
	"time"
)

const (
	// waitTimeout is how long a caller waits for another's build, if an older value would do.
	waitTimeout = 500 * time.Millisecond
	// buildTimeout is enough to read every standing of a large campaign.
	buildTimeout = 20 * time.Second
)

var (
	errAbandoned = errors.New("making a shared value panicked")
	errTired     = errors.New("a shared value is slow to come")
)

// Cache holds one value per key, and the version of the source that it was made from.
type Cache[Key, Version comparable, Value any] struct {
	entries bounded
	size    func(Value) int
	// singleflight can't tell those who wait from the one who builds, who mustn't leave early.
	making sync.Map // order to *making
}

// Builder makes a value. Others may be waiting for it, so its context has a time limit of its own,
// and doesn't end when the caller leaves.
type Builder[Value any] func(context.Context) (Value, error)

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

// At returns the key's value at version, and never another. Callers that miss together share one call of build.
func (c *Cache[Key, Version, Value]) At(ctx context.Context, key Key, version Version, build Builder[Value]) (Value, error) {
	if held := c.held(key); held != nil && held.version == version {
		return held.value, nil
	}
	return c.share(ctx, order[Key, Version]{key: key, version: version}, build, nil)
}

// AtOrBefore is At, but returns an older value if the build fails or hangs. The caller answers for
// whatever that holds and has since been withdrawn, such as a child's name.
func (c *Cache[Key, Version, Value]) AtOrBefore(ctx context.Context, key Key, version Version, build Builder[Value]) (Value, error) {
	held := c.held(key)
	if held == nil {
		return c.At(ctx, key, version, build)
	}
	if held.version != version {
		if value, err := c.share(ctx, order[Key, Version]{key: key, version: version}, build, time.After(waitTimeout)); err == nil {
			return value, nil
		}
	}
	return held.value, nil
}

// Last returns the key's value at whichever version is at hand, with the caution of AtOrBefore.
func (c *Cache[Key, Version, Value]) Last(key Key) (value Value, found bool) {
	if held := c.held(key); held != nil {
		return held.value, true
	}
	return value, false
}

func (c *Cache[Key, Version, Value]) held(key Key) *entry[Version, Value] {
	stored, _ := c.entries.GetIfPresent(key)
	held, _ := stored.content.(*entry[Version, Value])
	return held
}

// share builds a value, or waits for whoever began to.
func (c *Cache[Key, Version, Value]) share(
	ctx context.Context, o order[Key, Version], build Builder[Value], tired <-chan time.Time,
) (none Value, err error) {
	stored, begun := c.making.LoadOrStore(o, &making[Value]{done: make(chan struct{}), err: errAbandoned})
	m := stored.(*making[Value])
	if !begun {
		c.make(ctx, o, m, build)
		return m.value, m.err
	}
	select {
	case <-m.done:
		return m.value, m.err
	case <-tired:
		return none, errTired
	case <-ctx.Done():
		return none, ctx.Err()
	}
}

func (c *Cache[Key, Version, Value]) make(ctx context.Context, o order[Key, Version], m *making[Value], build Builder[Value]) {
	defer close(m.done)
	defer c.making.Delete(o)
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), buildTimeout)
	defer cancel()
	if m.value, m.err = build(ctx); m.err == nil {
		c.entries.Set(o.key, sized{content: &entry[Version, Value]{version: o.version, value: m.value}, size: c.size(m.value)})
	}
}
