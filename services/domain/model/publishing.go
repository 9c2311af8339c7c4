package model

import (
	"time"

	"daka/services/domain/scoring"
)

// PublishingMode says how closely a campaign's boards follow its ledger.
type PublishingMode string

// The publishing modes.
const (
	PublishLive   PublishingMode = "live"   // boards follow each check-in
	PublishDaily  PublishingMode = "daily"  // boards change at midnight
	PublishFrozen PublishingMode = "frozen" // boards stop at Campaign.FrozenAt
)

// FrozenBy reports whether the boards are frozen at now. Final results end a freeze.
func (c *Campaign) FrozenBy(now time.Time) bool {
	return c.Publishing == PublishFrozen && !c.Final() && now.UnixMilli() >= c.FrozenAt
}

// EffectivePublishing returns the mode that applies while the boards aren't frozen: PublishLive or PublishDaily.
func (c *Campaign) EffectivePublishing() PublishingMode {
	if !c.Final() && (c.Publishing == PublishDaily || c.Publishing == PublishFrozen && c.BeforeFreeze == PublishDaily) {
		return PublishDaily
	}
	return PublishLive
}

// PublishedCutoff returns the boards' cut-off at now, and the instant that it stands for. A freeze keeps what readers saw when it
// began. Switching to daily publishing hides nothing that readers had already seen.
func (c *Campaign) PublishedCutoff(now time.Time) (scoring.Cutoff, time.Time) {
	frozen := c.FrozenBy(now)
	if frozen {
		now = time.UnixMilli(c.FrozenAt)
	}
	if c.EffectivePublishing() == PublishDaily {
		now = time.UnixMilli(max(c.Today(now).Start(c.Zone).UnixMilli(), c.ShownUntil))
	} else if !frozen {
		return c.LiveCutoff(now), now
	}
	return c.CutoffAt(now), now
}

// FrozenOn reports whether boards with the cut-off asOf are the frozen ones, which stay until the freeze is lifted.
func (c *Campaign) FrozenOn(asOf time.Time) bool {
	freeze := time.UnixMilli(c.FrozenAt)
	if !c.FrozenBy(freeze) {
		return false
	}
	_, last := c.PublishedCutoff(freeze)
	return !asOf.Before(last)
}
