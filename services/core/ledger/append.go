// Package ledger is the one way that entries are added, and the way that all are read.
package ledger

import (
	"context"
	"errors"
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
	// Admit sees the student's entries of that day, and returns why this one may not join them.
	// If it is nil, the entry always may.
	Admit func(day []model.Entry) Outcome
	// DecidedAt is set by work that takes many transactions. Its entries all count from that moment,
	// so that a freeze or a midnight which overtakes the work shows the whole of it or none.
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

// Once admits an attempt only to a day that isn't checked in.
func Once(day []model.Entry) Outcome {
	if scoring.HasCheckin(model.ScoringEntries(day)) {
		return Already
	}
	return Accepted
}

type studentDay struct {
	student int64
	day     civil.Day
}

// Append adds drafts to one campaign's ledger, and marks their students for the refresh job.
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
	return outcomes, tx.Mark(ctx, campaignID, now.UnixMilli(), changed...)
}

// AppendUnmarked is Append for a caller that has the boards rebuilt afterwards.
func AppendUnmarked(ctx context.Context, tx *store.Tx, campaignID int64, now time.Time, drafts []Draft) ([]Outcome, error) {
	if len(drafts) == 0 {
		return nil, nil
	}
	exists, days, err := lockDays(ctx, tx, drafts)
	if err != nil {
		return nil, err
	}
	outcomes := make([]Outcome, len(drafts))
	entries := make([]model.Entry, 0, len(drafts))
	arriving := map[civil.Day][]int{}
	var disputed []int64 // a void, or a check-in after one, changes which days' reading counts
	for i, draft := range drafts {
		key := studentDay{student: draft.StudentID, day: draft.Day}
		switch {
		case !exists[draft.StudentID]:
			outcomes[i] = UnknownStudent
		case draft.Admit != nil:
			outcomes[i] = draft.Admit(days[key])
		default:
			outcomes[i] = Accepted
		}
		if outcomes[i] != Accepted {
			continue
		}
		if draft.Kind == scoring.Attempt && Once(days[key]) == Accepted {
			arriving[draft.Day] = append(arriving[draft.Day], len(entries))
		}
		draft.Seq, draft.StoredAt = len(days[key]), draft.storedAt(days[key], now)
		days[key] = append(days[key], draft.Entry)
		entries = append(entries, draft.Entry)
		if slices.ContainsFunc(days[key], func(e model.Entry) bool { return e.Kind == scoring.Void && e.Source != model.FromRegrade }) {
			disputed = append(disputed, draft.StudentID)
		}
	}
	for _, day := range slices.Sorted(maps.Keys(arriving)) {
		first, err := tx.TakeArrivals(ctx, campaignID, day, len(arriving[day]))
		if err != nil {
			return nil, err
		}
		for offset, index := range arriving[day] {
			entries[index].Arrival = first + offset
		}
	}
	return outcomes, errors.Join(tx.AddEntries(ctx, campaignID, entries), tx.RecountMinutes(ctx, disputed))
}

// lockDays locks the drafts' students, and reads what their days already hold.
func lockDays(ctx context.Context, tx *store.Tx, drafts []Draft) (map[int64]bool, map[studentDay][]model.Entry, error) {
	ids := make([]int64, len(drafts))
	first, last := drafts[0].Day, drafts[0].Day
	for i, draft := range drafts {
		ids[i], first, last = draft.StudentID, min(first, draft.Day), max(last, draft.Day)
	}
	ids, err := tx.LockStudents(ctx, slices.Compact(ids)...)
	if err != nil {
		return nil, nil, err
	}
	exists := make(map[int64]bool, len(ids))
	for _, id := range ids {
		exists[id] = true
	}
	stored, err := tx.EntriesBetween(ctx, ids, first, last)
	days := make(map[studentDay][]model.Entry, len(drafts))
	for _, entry := range stored {
		key := studentDay{student: entry.StudentID, day: entry.Day}
		days[key] = append(days[key], entry)
	}
	return exists, days, err
}
