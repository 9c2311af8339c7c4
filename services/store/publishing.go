package store

import (
	"time"

	"daka/services/scoring"
)

// Publishing says how far a campaign's boards follow its ledger.
type Publishing string

// The modes of publishing.
const (
	Live   Publishing = "live"
	Daily  Publishing = "daily"
	Frozen Publishing = "frozen"
)

// FrozenBy reports whether the boards stand still at now. Until the chosen instant, they are live.
func (c *Campaign) FrozenBy(now time.Time) bool {
	return c.Publishing == Frozen && !c.Final() && now.UnixMilli() >= c.FrozenAt
}

// PublishedCutoff returns the cut-off of the boards at now, and its instant.
func (c *Campaign) PublishedCutoff(now time.Time) (scoring.Cutoff, time.Time) {
	switch {
	case c.FrozenBy(now):
		return c.CutoffAt(time.UnixMilli(c.FrozenAt)), time.UnixMilli(c.FrozenAt)
	case c.Publishing == Daily && !c.Final():
		midnight := c.Today(now).Start(c.Zone)
		return c.CutoffAt(midnight), midnight
	default:
		return c.LiveCutoff(now), now
	}
}
