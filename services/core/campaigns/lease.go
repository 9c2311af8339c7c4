package campaigns

import (
	"context"
	"sync/atomic"
	"time"
)

// leaseLength is the longest that a server which is cut off from the database takes its catalog for current.
const leaseLength = 3 * time.Second

// lease says since when the catalog is known to be current.
type lease struct {
	now   func() time.Time
	since atomic.Pointer[time.Time] // nil from a failed load until the next that succeeds
}

// Current reports whether the database has just confirmed the catalog. If not, a guardian may have withdrawn
// a name through another server. It waits at most patience for the database, and not at all once that has failed.
func (c *Catalog) Current(ctx context.Context, waitTimeout time.Duration) bool {
	since := c.lease.since.Load()
	if since == nil {
		return false
	}
	if c.lease.now().Sub(*since) < leaseLength {
		return true
	}
	ctx, cancel := context.WithTimeout(ctx, waitTimeout)
	defer cancel()
	return c.load(ctx) == nil
}
