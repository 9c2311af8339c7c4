// Package rankings derives the boards from the ledger, keeps them current, and reads them.
package rankings

import (
	"encoding/json"
	"time"

	"daka/services/board"
	"daka/services/scoring"
	"daka/services/store"
)

// Two slots follow the periods, and only count: their sums are the campaign's totals.
const (
	checkinsSlot     = "checkins"
	participantsSlot = "participants"
)

// standingFormat goes up when standings change their content, so that an upgrade rebuilds them.
const standingFormat = 1

// basis is everything but the ledger that a generation's scores depend on.
// When it changes, the boards are rebuilt.
type basis struct {
	Format   int
	Rules    string
	Rows     int
	Requests int64
	Cutoff   scoring.Cutoff
}

func basisOf(head board.Head) basis {
	var stored basis
	// A basis that can't be read stays zero, differs from any real one, and so is rebuilt.
	_ = json.Unmarshal([]byte(head.Basis), &stored)
	return stored
}

// plan computes standings for one campaign at one moment.
type plan struct {
	basis
	campaign store.Campaign
	now      time.Time
	asOf     time.Time
	periods  []scoring.Period
}

func newPlan(campaign store.Campaign, requests int64, now time.Time) plan {
	cutoff, asOf := campaign.PublishedCutoff(now)
	p := plan{
		basis:    basis{standingFormat, campaign.Fingerprint(), campaign.StudentRows, requests, cutoff},
		campaign: campaign, now: now, asOf: asOf,
	}
	for _, span := range scoring.Spans() {
		p.periods = append(p.periods, span.Between(campaign.First, campaign.Nearest(cutoff.Current))...)
	}
	return p
}

func (p plan) layout() (board.Layout, error) {
	encoded, err := json.Marshal(p.basis)
	layout := board.Layout{Basis: string(encoded)}
	current := p.campaign.Nearest(p.Cutoff.Current)
	for _, period := range p.periods {
		// A closed period keeps spare leaders, so that a correction rarely needs a rebuild.
		keep := 2 * p.Rows
		if period == period.Span.Around(current) {
			keep = board.Whole
		}
		layout.Slots = append(layout.Slots, board.Slot{Name: period.String(), Keep: keep})
	}
	layout.Slots = append(layout.Slots, board.Slot{Name: checkinsSlot}, board.Slot{Name: participantsSlot})
	return layout, err
}

func (p plan) standing(ledger store.Ledger) board.Standing {
	if ledger.Disqualified || len(ledger.Entries) == 0 {
		return board.Standing{}
	}
	history := scoring.Evaluate(p.campaign.Rules, ledger.Entries, p.Cutoff)
	scores := make([]int64, 0, len(p.periods)+2)
	for _, period := range p.periods {
		scores = append(scores, history.Score(period))
	}
	checked := int64(history.CheckedDays)
	return board.Standing{
		School: ledger.SchoolID,
		Scores: append(scores, checked, min(checked, 1)),
		Extra:  AttendanceOf(p.campaign.Rules, ledger).Days,
	}
}

// standings returns a standing for each of ids and each ledger. One without a ledger was deleted.
func (p plan) standings(ledgers []store.Ledger, ids ...int64) map[int64]board.Standing {
	standings := make(map[int64]board.Standing, len(ledgers))
	for _, id := range ids {
		standings[id] = board.Standing{}
	}
	for _, ledger := range ledgers {
		standings[ledger.StudentID] = p.standing(ledger)
	}
	return standings
}
