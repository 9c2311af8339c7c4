// Package ledger is the one way to add entries (Append, or Queue for check-ins), and to read all of a campaign's (Scan).
// Each new entry commits with a change marker, from which package rankings updates the boards.
package ledger

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/civil"
	"daka/services/storage/store"
)

// Draft is an entry that is to be added.
type Draft struct {
	model.Entry
	// Admit gets the student's entries of that day, and returns Accepted or the reason to refuse this one. Nil accepts all.
	Admit func(day []model.Entry) Outcome
	// DecidedAt is set by work that takes many transactions. Its entries all count from that moment, so that a freeze or a
	// midnight in the middle of the work shows all of it or none.
	DecidedAt int64
}

// storedAt returns the moment from which the entry counts, which is never before the entries that it follows.
func (d Draft) storedAt(day []model.Entry, now time.Time) int64 {
	if d.DecidedAt == 0 {
		return now.UnixMilli()
	}
	at := d.DecidedAt
	for _, earlier := range day {
		at = max(at, earlier.StoredAt)
	}
	return at
}

// Outcome says what became of a draft.
type Outcome string

// The outcomes of a draft.
const (
	Accepted       Outcome = "accepted"
	Already        Outcome = "already_checked_in"
	UnknownStudent Outcome = "unknown_student"
)

// Once is an Admit function that refuses a day which is already checked in. A granted day isn't, so that the child's own
// check-in outlasts its reversal.
func Once(day []model.Entry) Outcome {
	if scoring.HasOwnCheckin(model.ScoringEntries(day)) {
		return Already
	}
	return Accepted
}

type studentDay struct {
	student int64
	day     civil.Day
}

// Append adds drafts to one campaign's ledger. In the same transaction it writes a change marker for each accepted draft,
// which tells the refresh job to rescore that student from that day.
func Append(ctx context.Context, tx *store.Tx, campaignID int64, now time.Time, drafts ...Draft) ([]Outcome, error) {
	outcomes, err := AppendUnmarked(ctx, tx, campaignID, now, drafts)
	if err != nil {
		return nil, err
	}
	var changed []store.ChangeMarker
	for i, outcome := range outcomes {
		if outcome == Accepted {
			changed = append(changed, store.ChangeMarker{StudentID: drafts[i].StudentID, From: drafts[i].Day})
		}
	}
	return outcomes, tx.AddChangeMarkers(ctx, campaignID, now.UnixMilli(), changed...)
}

// AppendUnmarked is Append without change markers, for a caller that requests a rebuild of the boards.
func AppendUnmarked(ctx context.Context, tx *store.Tx, campaignID int64, now time.Time, drafts []Draft) ([]Outcome, error) {
	if len(drafts) == 0 {
		return nil, nil
	}
	arrivals, days, err := lockDays(ctx, tx, drafts)
	if err != nil {
		return nil, err
	}
	undone, err := undoneAdmissions(ctx, tx, drafts)
	if err != nil {
		return nil, err
	}
	outcomes := make([]Outcome, len(drafts))
	entries := make([]model.Entry, 0, len(drafts))
	arriving := map[civil.Day][]int{} // indexes into entries of each day's first check-ins, which get arrival numbers
	var disputed []int64              // a void, or a check-in after one, changes which days' reading minutes count
	var backdated []int64
	for i, draft := range drafts {
		key := studentDay{student: draft.StudentID, day: draft.Day}
		arrivedOn, exists := arrivals[draft.StudentID]
		switch {
		case !exists || undone(draft):
			outcomes[i] = UnknownStudent
		case draft.Admit != nil:
			outcomes[i] = draft.Admit(days[key])
		default:
			outcomes[i] = Accepted
		}
		if outcomes[i] != Accepted {
			continue
		}
		if draft.Kind == scoring.Attempt && !draft.IsGrant() && Once(days[key]) == Accepted {
			arriving[draft.Day] = append(arriving[draft.Day], len(entries))
		}
		if draft.Day < arrivedOn {
			backdated = append(backdated, draft.StudentID)
		}
		draft.Seq = len(days[key])
		draft.StoredAt = draft.storedAt(days[key], now)
		days[key] = append(days[key], draft.Entry)
		entries = append(entries, draft.Entry)
		if slices.ContainsFunc(days[key], mayUndoCheckin) {
			disputed = append(disputed, draft.StudentID)
		}
	}
	for _, day := range slices.Sorted(maps.Keys(arriving)) {
		first, err := tx.TakeArrivals(ctx, campaignID, day, len(arriving[day]))
		if err != nil {
			return nil, fmt.Errorf("taking arrival numbers: %w", err)
		}
		for offset, index := range arriving[day] {
			entries[index].Arrival = first + offset
		}
	}
	if err := tx.AddEntries(ctx, campaignID, entries); err != nil {
		return nil, fmt.Errorf("adding entries: %w", err)
	}
	if err := tx.MarkBackdated(ctx, backdated); err != nil {
		return nil, fmt.Errorf("noting entries from before an arrival: %w", err)
	}
	if err := tx.RecountMinutes(ctx, disputed); err != nil {
		return nil, fmt.Errorf("recounting minutes read: %w", err)
	}
	return outcomes, nil
}

func mayUndoCheckin(e model.Entry) bool {
	return e.Kind == scoring.Void && e.Source != model.FromRegrade && e.Source != model.FromGrant
}

// lockDays locks the drafts' students. It returns the day of arrival of those who exist, and the entries that their days already hold.
func lockDays(ctx context.Context, tx *store.Tx, drafts []Draft) (map[int64]civil.Day, map[studentDay][]model.Entry, error) {
	ids := make([]int64, len(drafts))
	first, last := drafts[0].Day, drafts[0].Day
	for i, draft := range drafts {
		ids[i] = draft.StudentID
		first, last = min(first, draft.Day), max(last, draft.Day)
	}
	slices.Sort(ids)
	ids = slices.Compact(ids)
	arrivals, err := tx.LockArrivals(ctx, ids...)
	if err != nil {
		return nil, nil, fmt.Errorf("locking students: %w", err)
	}
	stored, err := tx.EntriesBetween(ctx, ids, first, last)
	if err != nil {
		return nil, nil, fmt.Errorf("loading the days' entries: %w", err)
	}
	days := make(map[studentDay][]model.Entry, len(drafts))
	for _, entry := range stored {
		key := studentDay{student: entry.StudentID, day: entry.Day}
		days[key] = append(days[key], entry)
	}
	return arrivals, days, nil
}
