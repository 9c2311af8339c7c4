package model

import (
	"time"

	"daka/services/domain/scoring"
)

// PublishingMode says how far a campaign's boards follow its ledger.
type PublishingMode string

// The modes of publishing.
const (
	PublishLive   PublishingMode = "live"
	PublishDaily  PublishingMode = "daily"
	PublishFrozen PublishingMode = "frozen"
)

// FrozenBy reports whether the boards stand still at now.
func (c *Campaign) FrozenBy(now time.Time) bool {
	return c.Publishing == PublishFrozen && !c.Final() && now.UnixMilli() >= c.FrozenAt
}

// EffectivePublishing returns the mode that holds while the boards aren't frozen: Live or Daily.
func (c *Campaign) EffectivePublishing() PublishingMode {
	if !c.Final() && (c.Publishing == PublishDaily || c.Publishing == PublishFrozen && c.BeforeFreeze == PublishDaily) {
		return PublishDaily
	}
	return PublishLive
}

// PublishedCutoff returns the cut-off of the boards at now, and its instant. A freeze keeps what readers saw
// when it began, and publishing once a day takes back nothing that they saw before.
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

// FrozenOn reports whether boards with this cut-off are the last before a thaw.
func (c *Campaign) FrozenOn(asOf time.Time) bool {
	freeze := time.UnixMilli(c.FrozenAt)
	if !c.FrozenBy(freeze) {
		return false
	}
	_, last := c.PublishedCutoff(freeze)
	return !asOf.Before(last)
}
