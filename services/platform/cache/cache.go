// Package cache keeps the latest version of values that are costly to make. Start with Cache.At.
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
	// buildTimeout is enough to read all student scores of a large campaign.
	buildTimeout = 20 * time.Second
)

var (
	errAbandoned   = errors.New("making a shared value panicked")
	errWaitTimeout = errors.New("a shared value is slow to come")
)

// Cache holds one value per key, and the version of the source that it was made from.
type Cache[Key, Version comparable, Value any] struct {
	entries bounded
	size    func(Value) int
	// The builds in progress. singleflight won't do: it can't tell the waiters, who may time out, from the builder, who mustn't.
	flights sync.Map // buildKey to *flight
}

// Builder makes a value. Others may be waiting for it, so its context has a time limit of its own,
// and doesn't end when the caller leaves.
type Builder[Value any] func(context.Context) (Value, error)

type entry[Version comparable, Value any] struct {
	version Version
	value   Value
}

type buildKey[Key, Version comparable] struct {
	key     Key
	version Version
}

type flight[Value any] struct {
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
	if held := c.cached(key); held != nil && held.version == version {
		return held.value, nil
	}
	return c.share(ctx, buildKey[Key, Version]{key: key, version: version}, build, nil)
}

// AtOrBefore is like At, but returns an older value if the build fails or hangs. The caller must then check for anything in that value
// which has since been withdrawn, such as a child's name.
func (c *Cache[Key, Version, Value]) AtOrBefore(ctx context.Context, key Key, version Version, build Builder[Value]) (Value, error) {
	held := c.cached(key)
	if held == nil {
		return c.At(ctx, key, version, build)
	}
	if held.version != version {
		if value, err := c.share(ctx, buildKey[Key, Version]{key: key, version: version}, build, time.After(waitTimeout)); err == nil {
			return value, nil
		}
	}
	return held.value, nil
}

// Last returns the key's cached value, whatever its version. The warning on AtOrBefore applies.
func (c *Cache[Key, Version, Value]) Last(key Key) (value Value, found bool) {
	if held := c.cached(key); held != nil {
		return held.value, true
	}
	return value, false
}

func (c *Cache[Key, Version, Value]) cached(key Key) *entry[Version, Value] {
	stored, _ := c.entries.GetIfPresent(key)
	held, _ := stored.content.(*entry[Version, Value])
	return held
}

// share builds a value, or waits for the caller who is already building it.
func (c *Cache[Key, Version, Value]) share(
	ctx context.Context, o buildKey[Key, Version], build Builder[Value], timeout <-chan time.Time,
) (none Value, err error) {
	stored, begun := c.flights.LoadOrStore(o, &flight[Value]{done: make(chan struct{}), err: errAbandoned})
	m := stored.(*flight[Value])
	if !begun {
		c.runBuild(ctx, o, m, build)
		return m.value, m.err
	}
	select {
	case <-m.done:
		return m.value, m.err
	case <-timeout:
		return none, errWaitTimeout
	case <-ctx.Done():
		return none, ctx.Err()
	}
}

func (c *Cache[Key, Version, Value]) runBuild(ctx context.Context, o buildKey[Key, Version], m *flight[Value], build Builder[Value]) {
	defer close(m.done)
	defer c.flights.Delete(o)
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), buildTimeout)
	defer cancel()
	m.value, m.err = build(ctx)
	if m.err == nil {
		c.entries.Set(o.key, sized{content: &entry[Version, Value]{version: o.version, value: m.value}, size: c.size(m.value)})
	}
}
