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

// FrozenBy reports whether the boards stand still at now.
func (c *Campaign) FrozenBy(now time.Time) bool {
	return c.Publishing == Frozen && !c.Final() && now.UnixMilli() >= c.FrozenAt
}

// Pace returns the mode that holds while the boards aren't frozen: Live or Daily.
func (c *Campaign) Pace() Publishing {
	if !c.Final() && (c.Publishing == Daily || c.Publishing == Frozen && c.BeforeFreeze == Daily) {
		return Daily
	}
	return Live
}

// PublishedCutoff returns the cut-off of the boards at now, and its instant. A freeze keeps what readers saw
// when it began, and publishing once a day takes back nothing that they saw before.
func (c *Campaign) PublishedCutoff(now time.Time) (scoring.Cutoff, time.Time) {
	frozen := c.FrozenBy(now)
	if frozen {
		now = time.UnixMilli(c.FrozenAt)
	}
	if c.Pace() == Daily {
		now = time.UnixMilli(max(c.Today(now).Start(c.Zone).UnixMilli(), c.ShownUntil))
	} else if !frozen {
		return c.LiveCutoff(now), now
	}
	return c.CutoffAt(now), now
}

// FrozenOn reports whether boards with this cut-off are the last before a thaw.
func (c *Campaign) FrozenOn(asOf time.Time) bool {
	freeze := time.UnixMilli(c.FrozenAt)
	if !c.FrozenBy(freeze) {
		return false
	}
	_, last := c.PublishedCutoff(freeze)
	return !asOf.Before(last)
}
