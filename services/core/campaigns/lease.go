package campaigns

import (
	"context"
	"sync/atomic"
	"time"
)

// leaseLength is the longest that a server cut off from the database still treats its catalog as current.
const leaseLength = 3 * time.Second

// lease records when the last successful load of the catalog began.
type lease struct {
	now   func() time.Time
	since atomic.Pointer[time.Time] // nil from a failed load until the next that succeeds
}

// Current reports whether the database has just confirmed the catalog. If not, a guardian may have withdrawn a name through
// another server. It waits at most waitTimeout for the database, and not at all after a failed load.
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
