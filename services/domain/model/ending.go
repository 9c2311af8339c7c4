package model

import (
	"time"

	"daka/services/domain/scoring"
	"daka/services/platform/civil"
)

// Ending says how far a campaign has been closed.
type Ending struct {
	AppealUntil civil.Day // 0 until provisional results are announced
	FinishDays  int       // 0 for the default
	ResultsID   int64     // 0 until the results are final
	FinalAt     int64
	PurgedAt    int64
}

// Final reports whether the results are confirmed.
func (e Ending) Final() bool { return e.ResultsID != 0 }

// Purged reports whether the personal data is gone, or going.
func (e Ending) Purged() bool { return e.PurgedAt != 0 }

// CampaignStage is one step of a campaign's ending.
type CampaignStage string

// The stages, in order.
const (
	StageRunning     CampaignStage = "running"
	StageOver        CampaignStage = "over"
	StageProvisional CampaignStage = "provisional"
	StageFinal       CampaignStage = "final"
)

// Announced reports whether the campaign has provisional or final results.
func (c *Campaign) Announced() bool { return c.Final() || c.AppealUntil != 0 }

// StageAt returns the campaign's stage. The last day can be missed until its midnight, so it is over only then.
func (c *Campaign) StageAt(now time.Time) CampaignStage {
	switch {
	case c.Final():
		return StageFinal
	case c.Today(now) <= c.Last:
		return StageRunning
	case c.Announced():
		return StageProvisional
	default:
		return StageOver
	}
}

// FinisherDays returns how many days make a finisher. A threshold that a shortened campaign can no longer reach gives way to
// the default: every day that isn't excused or, in a campaign of some kind, four in five of them.
func (c *Campaign) FinisherDays() int {
	switch {
	case 0 < c.FinishDays && c.FinishDays <= int(c.Last-c.First+1):
		return c.FinishDays
	case c.Kind != "":
		return max(1, c.DaysInAll()*4/5)
	default:
		return max(1, c.DaysInAll())
	}
}

// DaysInAll counts the campaign's days that aren't excused.
func (c *Campaign) DaysInAll() int {
	return int(c.DaysDue(scoring.Period{Span: scoring.Overall}, scoring.Cutoff{Current: c.Last}))
}
