package memo

import "context"

// Get is AtOrBefore for a build that takes no context.
//
// Deprecated: Use At or AtOrBefore.
func (c *Cache[Key, Version, Value]) Get(key Key, version Version, build func() (Value, error)) (Value, error) {
	return c.AtOrBefore(context.Background(), key, version, func(context.Context) (Value, error) { return build() })
}
