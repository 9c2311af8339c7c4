package model

import (
	"time"

	"daka/services/domain/scoring"
	"daka/services/platform/civil"
)

// Ending records how far a campaign has been closed: provisional results, then final results, then the purge of personal data.
type Ending struct {
	AppealUntil civil.Day // the last day for appeals; 0 until provisional results are announced
	FinishDays  int       // how many checked-in days make a finisher; 0 for the default of FinisherDays
	ResultsID   int64     // the stored final results; 0 until they are confirmed
	FinalAt     int64     // when they were confirmed
	PurgedAt    int64     // when the purge began
	// RoundsDown marks a campaign whose finishers were announced by a release that rounded "four days in five" down.
	RoundsDown bool
	// CertifiedDivisions and CertifiedDistricts are empty until results are reopened.
	CertifiedDistricts CertifiedDistricts
	CertifiedDivisions CertifiedDivisions
	// CertifiedAwards is the highest number of a judges' award that printed certificates may bear. Reopening results sets it.
	CertifiedAwards int64
}

// Final reports whether the results are confirmed.
func (e Ending) Final() bool { return e.ResultsID != 0 }

// Purged reports whether the campaign's personal data is deleted, or is being deleted.
func (e Ending) Purged() bool { return e.PurgedAt != 0 }

// CampaignStage is one step on a campaign's way to final results.
type CampaignStage string

// The stages, in order.
const (
	StageRunning     CampaignStage = "running"     // the last day hasn't ended
	StageOver        CampaignStage = "over"        // no results are announced yet
	StageProvisional CampaignStage = "provisional" // results are announced, and may still be corrected
	StageFinal       CampaignStage = "final"
)

// Announced reports whether the campaign has provisional or final results.
func (c *Campaign) Announced() bool { return c.Final() || c.AppealUntil != 0 }

// StageAt returns the campaign's stage at now. A campaign runs until its last day ends, because that day can be missed until then.
// A draft never gets further.
func (c *Campaign) StageAt(now time.Time) CampaignStage {
	switch {
	case c.Final():
		return StageFinal
	case c.Draft || c.Today(now) <= c.Last:
		return StageRunning
	case c.Announced():
		return StageProvisional
	default:
		return StageOver
	}
}

// FinisherDays returns how many checked-in days make a finisher. If FinishDays is unset, or longer than a shortened campaign, the
// default applies: every day that isn't excused or, if the campaign has a Kind, four in five of those days, rounded up.
func (c *Campaign) FinisherDays() int {
	switch {
	case 0 < c.FinishDays && c.FinishDays <= int(c.Last-c.First+1):
		return c.FinishDays
	case c.Kind != "" && c.RoundsDown:
		return max(1, c.DaysInAll()*4/5)
	case c.Kind != "":
		return max(1, (c.DaysInAll()*4+4)/5)
	default:
		return max(1, c.DaysInAll())
	}
}

// DaysInAll counts the campaign's days that aren't excused.
func (c *Campaign) DaysInAll() int {
	return int(c.DaysDue(scoring.Period{Span: scoring.Overall}, scoring.Cutoff{Current: c.Last}))
}
