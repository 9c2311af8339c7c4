// Package throttle limits how often something may happen. It counts in SQL, so a limit holds
// across nodes, restarts and Redis outages.
package throttle

import (
	"context"
	"time"

	"daka/services/problem"
	"daka/services/secret"
	"daka/services/store"
)

// Limit allows each subject so many hits in a window.
type Limit struct {
	Name   string
	Hits   int
	Window time.Duration
}

// Counter counts hits.
type Counter struct {
	DB   *store.DB
	Keys *secret.Keys
	Now  func() time.Time
}

// Subjects are email and network addresses, which the database needn't know.
func (c Counter) key(limit Limit, subject string) []byte { return c.Keys.Hash(limit.Name, subject) }

func (l Limit) exceeded() error {
	return problem.New(problem.TooMany, "too_many_tries", "Minutes", int(l.Window.Minutes()))
}

// Check refuses a subject that has used up its hits.
func (c Counter) Check(ctx context.Context, limit Limit, subject string) error {
	hits, err := c.DB.Hits(ctx, c.key(limit, subject), c.Now().UnixMilli())
	if err == nil && hits >= limit.Hits {
		return limit.exceeded()
	}
	return err
}

// Hit counts one hit, and refuses it if it is one too many. A flood costs no more writes.
func (c Counter) Hit(ctx context.Context, limit Limit, subject string) error {
	if err := c.Check(ctx, limit, subject); err != nil {
		return err
	}
	now := c.Now()
	return c.DB.Write(ctx, func(tx *store.Tx) error {
		hits, err := tx.Hit(ctx, c.key(limit, subject), now.UnixMilli(), now.Add(limit.Window).UnixMilli())
		if err == nil && hits > limit.Hits {
			return limit.exceeded()
		}
		return err
	})
}

// Forget clears a subject's hits.
func (c Counter) Forget(ctx context.Context, tx *store.Tx, limit Limit, subject string) error {
	return tx.ForgetHits(ctx, c.key(limit, subject))
}
