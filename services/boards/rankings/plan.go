// Package rankings derives the boards from the ledger, keeps them current, and reads them.
package rankings

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/civil"
	"daka/services/storage/boardstore"
)

// Two slots follow those of the open periods, and only count: their sums are the campaign's totals.
const (
	checkinsSlot     = "checkins"
	participantsSlot = "participants"
)

// standingFormat goes up when standings change their content, so that an upgrade rebuilds them.
const standingFormat = 3

// basis is all that a generation records of how it was made.
type basis struct {
	rebuildKey
	Rows     int
	Cutoff   scoring.Cutoff
	Midnight int64 // the last one, in Unix milliseconds
	Frozen   bool  // the standings leave out the entries that are held back

	Sealed    int64            // the generation that names the seals
	Corrected map[string]int64 // the sequence at which each closed period last changed
	Rewriting bool             // some standings and sorted sets are still those of the generation before
}

// rebuildKey are what only a pass over the ledger can change.
type rebuildKey struct {
	Format    int
	Rules     string
	Divisions string
	Requests  int64
}

func basisOf(head boardstore.Head) basis {
	var stored basis
	// A basis that can't be read stays zero, differs from any real one, and so is rebuilt.
	_ = json.Unmarshal([]byte(head.Basis), &stored)
	return stored
}

func (b basis) encode() string {
	encoded, _ := json.Marshal(b) // it holds only plain values
	return string(encoded)
}

// leadsTo reports whether standings hold all that it takes to work out those of another basis.
func (b basis) leadsTo(next basis) bool {
	from, to := b.Cutoff, next.Cutoff
	return b.rebuildKey == next.rebuildKey && (!b.Frozen || next.Frozen && from == to) &&
		to.StoredBefore >= from.StoredBefore && to.Current >= from.Current && to.LastEnded >= from.LastEnded && next.Midnight >= b.Midnight
}

// plan computes standings for one campaign at one moment.
type plan struct {
	basis
	campaign     *model.Campaign
	asOf         time.Time
	open, closed []scoring.Period
}

func newPlan(campaign *model.Campaign, requests int64, now time.Time) plan {
	var grades []int
	for _, division := range campaign.Divisions {
		grades = append(grades, division.From, division.To)
	}
	cutoff, asOf := campaign.PublishedCutoff(now)
	return planOn(campaign, asOf, basis{
		rebuildKey: rebuildKey{Format: standingFormat, Rules: campaign.Fingerprint(), Divisions: fmt.Sprint(grades), Requests: requests},
		Rows:       campaign.StudentRows, Cutoff: cutoff, Midnight: lastMidnight(campaign, asOf), Frozen: campaign.FrozenBy(now),
	})
}

func planOn(campaign *model.Campaign, asOf time.Time, b basis) plan {
	p := plan{basis: b, campaign: campaign, asOf: asOf}
	for _, span := range scoring.Spans() {
		periods := span.Between(campaign.First, p.current())
		p.closed, p.open = append(p.closed, periods[:len(periods)-1]...), append(p.open, periods[len(periods)-1])
	}
	return p
}

// current is the day of the open periods.
func (p plan) current() civil.Day { return p.campaign.Nearest(p.Cutoff.Current) }

// lotsOf changes at midnight in every mode of publishing, and stands still in a freeze and after the end.
func lotsOf(campaign *model.Campaign, cutoff scoring.Cutoff) boardstore.TieBreaker {
	return boardstore.TieBreaker{Salt: campaign.TieSalt, Day: int64(cutoff.LastEnded)}
}

func (p plan) layout() boardstore.Layout {
	// Spare leaders let most corrections pass without a look at every standing.
	layout := boardstore.Layout{Basis: p.encode(), Leaders: 2 * p.Rows, Lots: lotsOf(p.campaign, p.Cutoff)}
	for _, period := range p.open {
		layout.Slots = append(layout.Slots, boardstore.Slot{Name: period.String(), Keep: boardstore.AllMembers})
	}
	for _, period := range p.open {
		layout.Slots = append(layout.Slots, boardstore.Slot{Name: endedPrefix + period.String()})
	}
	layout.Slots = append(layout.Slots, boardstore.Slot{Name: checkinsSlot}, boardstore.Slot{Name: participantsSlot})
	return layout
}

// scored is a standing with the days that it was worked out from. It is zero for a student who is on no board.
type scored struct {
	boardstore.StudentScores
	days  scoring.Resumed
	ended *scoring.Resumed // nil unless an entry waits for midnight
}

func onNoBoard(ledger model.Ledger) bool { return ledger.Disqualified || len(ledger.Entries) == 0 }

func seated(campaign *model.Campaign, ledger model.Ledger) boardstore.StudentScores {
	in := area{district: ledger.District, division: campaign.Divisions.Of(ledger.Grade)}
	return boardstore.StudentScores{School: ledger.SchoolID, Class: ledger.ClassID, Part: in.part()}
}

// fromLedger scores a whole ledger.
func (p plan) fromLedger(ledger model.Ledger) scored {
	if onNoBoard(ledger) {
		return scored{}
	}
	return p.score(seated(p.campaign, ledger), ledgerTail{
		runningTotals: p.campaign.InitialTotals(), entries: ledger.Entries, attended: AttendanceOf(p.campaign.Rules, ledger).Days,
	})
}

// fromLatest scores a ledger that holds only the current day and later ones, with the rest from an encoded recall.
func (p plan) fromLatest(recalled []byte, latest model.Ledger) (scored, error) {
	kept, err := decodeLedgerTail(recalled)
	if err != nil || latest.Disqualified {
		return scored{}, err
	}
	kept.entries = slices.DeleteFunc(kept.entries, func(entry scoring.Entry) bool { return entry.Day >= p.current() })
	kept.entries = append(kept.entries, latest.Entries...)
	kept.attended = attendedAnew(p.campaign.Rules, kept.attended, p.current(), latest.Entries)
	return p.score(seated(p.campaign, latest), kept), nil
}

// fromStanding works out a standing from that of a basis that leads to this one.
func (p plan) fromStanding(stored boardstore.StudentScores) (boardstore.StudentScores, error) {
	if stored.Scores == nil {
		return stored, nil
	}
	kept, err := decodeLedgerTail(stored.Extra)
	return p.score(stored, kept).StudentScores, err
}

func (p plan) score(standing boardstore.StudentScores, kept ledgerTail) scored {
	rules := p.campaign.Rules
	student := scored{StudentScores: standing, days: kept.runningTotals.Resume(rules, kept.entries, p.Cutoff), ended: p.withoutWaiting(kept)}
	open := len(p.open)
	scores, days := make([]int64, 2*open, 2*open+2), make([]int64, 2*open)
	for slot, period := range p.open {
		sum := student.days.Sum(rules, period)
		ended := p.endedSum(student, period, sum)
		scores[slot], days[slot], scores[open+slot], days[open+slot] = sum.Credits, sum.Days, ended.Credits, ended.Days
	}
	checked := int64(student.days.CheckedDays())
	scores = append(scores, checked, min(checked, 1))
	student.Scores, student.Days, student.Extra = scores, days, p.shorten(kept).encode()
	return student
}

// shorten folds into the carry the days that no later cut-off can change.
func (p plan) shorten(kept ledgerTail) ledgerTail {
	rules, through := p.campaign.Rules, min(p.Cutoff.LastEnded, p.Cutoff.Current-1)
	if day, found := kept.firstHeldBack(p.Cutoff); found && !p.Frozen {
		through = min(through, day-1)
	}
	if day, found := p.firstWaiting(kept); found {
		through = min(through, day-1)
	}
	short := ledgerTail{runningTotals: kept.runningTotals.Advance(rules, kept.entries, p.Cutoff.StoredBefore, through), attended: kept.attended}
	for _, entry := range kept.entries {
		if entry.Day > short.runningTotals.Through && entry.Day <= rules.Last && (!p.Frozen || entry.StoredAt < p.Cutoff.StoredBefore) {
			short.entries = append(short.entries, entry)
		}
	}
	return short
}
