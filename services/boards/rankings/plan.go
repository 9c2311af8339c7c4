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

// These two slots come after the periods' slots. They only count, and their sums are the campaign's totals.
const (
	checkinsSlot     = "checkins"
	participantsSlot = "participants"
)

// scoresFormat is the version of the stored student scores. Raise it when their content changes, so that an upgrade rebuilds
// them.
const scoresFormat = 3

// basis records what a generation's scores were computed under. Comparing the stored basis with today's tells the Updater what to do.
// It is stored as JSON in the board store, and in part in SQL (checkpointsLabel), so the JSON names must not change.
type basis struct {
	rebuildKey
	Rows     int // how many students a board shows
	Cutoff   scoring.Cutoff
	Midnight int64 // the last one, in Unix milliseconds
	Frozen   bool  // the ledger tails leave out the entries that the freeze holds back

	// SnapshotGeneration is the generation under which the period snapshots are stored: that of the last rebuild.
	SnapshotGeneration int64 `json:"Sealed"`
	// Corrected holds the sequence at which each closed period last changed, so that readers reload it.
	Corrected map[string]int64
	// Rewriting is set after midnight, while some student scores and sorted sets are still the previous generation's.
	Rewriting bool
}

// rebuildKey holds the inputs that force a full rebuild when one changes.
type rebuildKey struct {
	Format    int    // scoresFormat
	Rules     string // the fingerprint of the scoring rules
	Divisions string // their ranges of grades
	Requests  int64  // how many rebuilds have been requested, by staff or by imports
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

// canAdvanceTo reports whether scores under next can be computed from the ledger tails stored under b, without reading the
// ledger.
func (b basis) canAdvanceTo(next basis) bool {
	from, to := b.Cutoff, next.Cutoff
	return b.rebuildKey == next.rebuildKey && (!b.Frozen || next.Frozen && from == to) &&
		to.StoredBefore >= from.StoredBefore && to.Current >= from.Current && to.LastEnded >= from.LastEnded && next.Midnight >= b.Midnight
}

// plan computes student scores for one campaign at one moment. Its open periods go to the board store, and its closed ones
// to SQL.
type plan struct {
	basis
	campaign     *model.Campaign
	asOf         time.Time
	open, closed []scoring.Period
}

// newPlan returns the plan for the boards as they should be now.
func newPlan(campaign *model.Campaign, requests int64, now time.Time) plan {
	var grades []int
	for _, division := range campaign.Divisions {
		grades = append(grades, division.From, division.To)
	}
	cutoff, asOf := campaign.PublishedCutoff(now)
	return planOn(campaign, asOf, basis{
		rebuildKey: rebuildKey{Format: scoresFormat, Rules: campaign.Fingerprint(), Divisions: fmt.Sprint(grades), Requests: requests},
		Rows:       campaign.StudentRows, Cutoff: cutoff, Midnight: lastMidnight(campaign, asOf), Frozen: campaign.FrozenBy(now),
	})
}

// planOn returns the plan for a given basis, such as that of a stored generation.
func planOn(campaign *model.Campaign, asOf time.Time, b basis) plan {
	p := plan{basis: b, campaign: campaign, asOf: asOf}
	for _, span := range scoring.Spans() {
		periods := span.Between(campaign.First, p.current())
		last := len(periods) - 1
		p.closed = append(p.closed, periods[:last]...)
		p.open = append(p.open, periods[last])
	}
	return p
}

// current returns the day that the open periods contain. Every earlier day is closed.
func (p plan) current() civil.Day { return p.campaign.Nearest(p.Cutoff.Current) }

// tieBreakerOf returns the order of ties. It changes at midnight in every publishing mode, but not in a freeze or after the
// end.
func tieBreakerOf(campaign *model.Campaign, cutoff scoring.Cutoff) boardstore.TieBreaker {
	return boardstore.TieBreaker{Salt: campaign.TieSalt, Day: int64(cutoff.LastEnded)}
}

// layout lists the slots: the open periods, their ended sums, and the two totals. plan.score fills them in the same order.
func (p plan) layout() boardstore.Layout {
	// Keep twice the leaders that are shown, so that most corrections don't force a recount of all students.
	layout := boardstore.Layout{Basis: p.encode(), Leaders: 2 * p.Rows, TieBreak: tieBreakerOf(p.campaign, p.Cutoff)}
	for _, period := range p.open {
		layout.Slots = append(layout.Slots, boardstore.Slot{Name: period.String(), Keep: boardstore.AllMembers})
	}
	for _, period := range p.open {
		layout.Slots = append(layout.Slots, boardstore.Slot{Name: endedPrefix + period.String()})
	}
	layout.Slots = append(layout.Slots, boardstore.Slot{Name: checkinsSlot}, boardstore.Slot{Name: participantsSlot})
	return layout
}

// scored is a student's scores, with the evaluated days that they came from. It is zero for a student who is on no board.
type scored struct {
	boardstore.StudentScores
	days  scoring.Resumed
	ended *scoring.Resumed // nil unless an entry waits for midnight
}

func onNoBoard(ledger model.Ledger) bool { return ledger.Disqualified || len(ledger.Entries) == 0 }

// emptyScores returns StudentScores with the student's school, class and part, but no scores yet.
func emptyScores(campaign *model.Campaign, ledger model.Ledger) boardstore.StudentScores {
	in := area{district: ledger.District, division: campaign.Divisions.Of(ledger.Grade)}
	return boardstore.StudentScores{School: ledger.SchoolID, Class: ledger.ClassID, Part: in.part()}
}

// fromLedger scores a whole ledger.
func (p plan) fromLedger(ledger model.Ledger) scored {
	if onNoBoard(ledger) {
		return scored{}
	}
	return p.score(emptyScores(p.campaign, ledger), ledgerTail{
		runningTotals: p.campaign.InitialTotals(), entries: ledger.Entries, attended: AttendanceOf(p.campaign.Rules, ledger).packed(),
	})
}

// fromTail scores a student from an encoded ledger tail, and a ledger that holds only the current day and later ones.
func (p plan) fromTail(encodedTail []byte, latest model.Ledger) (scored, error) {
	tail, err := decodeLedgerTail(encodedTail)
	if err != nil {
		return scored{}, err
	}
	if latest.Disqualified {
		return scored{}, nil
	}
	tail.entries = slices.DeleteFunc(tail.entries, func(entry scoring.Entry) bool { return entry.Day >= p.current() })
	tail.entries = append(tail.entries, latest.Entries...)
	tail.attended = unpackAttendance(0, tail.attended).updated(p.campaign.Rules, p.current(), latest.Entries).packed()
	return p.score(emptyScores(p.campaign, latest), tail), nil
}

// fromStored recomputes scores that were stored under an earlier basis, which must satisfy canAdvanceTo.
func (p plan) fromStored(stored boardstore.StudentScores) (boardstore.StudentScores, error) {
	if stored.Scores == nil {
		return stored, nil
	}
	tail, err := decodeLedgerTail(stored.Extra)
	if err != nil {
		return boardstore.StudentScores{}, err
	}
	return p.score(stored, tail).StudentScores, nil
}

// score evaluates a ledger tail into a score for each slot of the layout. It keeps the compacted tail in Extra.
func (p plan) score(studentScores boardstore.StudentScores, tail ledgerTail) scored {
	rules := p.campaign.Rules
	student := scored{StudentScores: studentScores, ended: p.withoutWaiting(tail)}
	student.days = tail.runningTotals.Resume(rules, tail.entries, p.Cutoff)
	open := len(p.open)
	scores, days := make([]int64, 2*open, 2*open+2), make([]int64, 2*open)
	for slot, period := range p.open {
		sum := student.days.Sum(rules, period)
		ended := p.endedSum(student, period, sum)
		scores[slot], days[slot] = sum.Credits, sum.Days
		scores[open+slot], days[open+slot] = ended.Credits, ended.Days
	}
	checked := int64(student.days.CheckedDays())
	scores = append(scores, checked, min(checked, 1)) // checkinsSlot and participantsSlot
	student.Scores = scores
	student.Days = days
	student.Extra = p.compact(tail).encode()
	return student
}

// compact folds into the running totals the days that no later cut-off can change, and drops their entries.
func (p plan) compact(tail ledgerTail) ledgerTail {
	rules, through := p.campaign.Rules, min(p.Cutoff.LastEnded, p.Cutoff.Current-1)
	if day, found := tail.firstHeldBack(p.Cutoff); found && !p.Frozen {
		through = min(through, day-1)
	}
	if day, found := p.firstWaiting(tail); found {
		through = min(through, day-1)
	}
	short := ledgerTail{attended: tail.attended}
	short.runningTotals = tail.runningTotals.Advance(rules, tail.entries, p.Cutoff.StoredBefore, through)
	for _, entry := range tail.entries {
		if entry.Day > short.runningTotals.Through && entry.Day <= rules.Last && (!p.Frozen || entry.StoredAt < p.Cutoff.StoredBefore) {
			short.entries = append(short.entries, entry)
		}
	}
	return short
}
