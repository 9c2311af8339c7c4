// Package ratelimit limits how often something may happen. It counts in SQL, so a limit holds
// across nodes, restarts and Redis outages.
package ratelimit

import (
	"context"
	"time"

	"daka/services/platform/problem"
	"daka/services/platform/secret"
	"daka/services/storage/store"
)

// Limit allows each subject, such as an email or network address, Hits hits per Window.
type Limit struct {
	Name   string
	Hits   int
	Window time.Duration
	// Overall, unless it is 0, limits the hits of all subjects together. Every limit by network address has one,
	// since a careless proxy lets visitors claim any address.
	Overall int
}

// UnknownAddress is the subject of a visitor whose proxy doesn't say who they are. Only Limit.Overall applies to it,
// or a few typos across a city would lock everyone out.
const UnknownAddress = ""

// Counter counts hits.
type Counter struct {
	DB   *store.DB
	Keys *secret.Keys
	Now  func() time.Time
}

// key hashes the subject, so that the database holds no email or network address.
func (c Counter) key(limit Limit, subject string) []byte { return c.Keys.Hash(limit.Name, subject) }

// quota is one stored count with the most hits that it allows.
type quota struct {
	key  []byte
	hits int
}

func (c Counter) quotas(limit Limit, subject string) []quota {
	own := quota{key: c.key(limit, subject), hits: limit.Hits}
	if limit.Overall == 0 {
		return []quota{own}
	}
	overall := quota{key: c.Keys.Hash("overall", limit.Name), hits: limit.Overall}
	if subject == UnknownAddress {
		return []quota{overall}
	}
	return []quota{own, overall}
}

func (l Limit) exceeded() error {
	return problem.New(problem.TooMany, "too_many_tries", "Minutes", int(l.Window.Minutes()))
}

// Check refuses a subject that has used up its hits.
func (c Counter) Check(ctx context.Context, limit Limit, subject string) error {
	for _, quota := range c.quotas(limit, subject) {
		hits, err := c.DB.Hits(ctx, quota.key, c.Now().UnixMilli())
		if err != nil {
			return err
		}
		if hits >= quota.hits {
			return limit.exceeded()
		}
	}
	return nil
}

// Hit counts one hit, and refuses it if it is one too many. A refused hit isn't counted, so a flood causes no further
// writes, and one subject can't use up the overall limit.
func (c Counter) Hit(ctx context.Context, limit Limit, subject string) error {
	if err := c.Check(ctx, limit, subject); err != nil {
		return err
	}
	now := c.Now()
	return c.DB.Write(ctx, func(tx *store.Tx) error {
		for _, quota := range c.quotas(limit, subject) {
			hits, err := tx.Hit(ctx, quota.key, now.UnixMilli(), now.Add(limit.Window).UnixMilli())
			if err != nil {
				return err
			}
			if hits > quota.hits {
				return limit.exceeded()
			}
		}
		return nil
	})
}

// Forget clears a subject's hits.
func (c Counter) Forget(ctx context.Context, tx *store.Tx, limit Limit, subject string) error {
	return tx.ForgetHits(ctx, c.key(limit, subject))
}
