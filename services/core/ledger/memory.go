package ledger

import (
	"cmp"
	"context"
	"slices"
	"time"

	"daka/services/domain/model"
	"daka/services/platform/civil"
)

// Appender takes a student's own check-ins: a Queue, or in a rehearsal a Memory.
type Appender interface {
	Append(ctx context.Context, campaignID int64, draft Draft) (Outcome, error)
}

// Memory is one invented student's ledger, which is never stored.
type Memory struct {
	Entries []model.Entry // sorted by day and sequence number
	Now     func() time.Time
}

// Append adds a draft, if its Admit accepts it.
func (m *Memory) Append(_ context.Context, _ int64, draft Draft) (Outcome, error) {
	day := m.Between(draft.Day, draft.Day)
	if draft.Admit != nil {
		if outcome := draft.Admit(day); outcome != Accepted {
			return outcome, nil
		}
	}
	draft.Seq, draft.StoredAt = len(day), m.Now().UnixMilli()
	m.Entries = slices.Insert(m.Entries, m.start(draft.Day+1), draft.Entry)
	return Accepted, nil
}

// Between returns the entries from one day to another, inclusive.
func (m *Memory) Between(first, last civil.Day) []model.Entry {
	return slices.Clone(m.Entries[m.start(first):m.start(max(first, last+1))])
}

// start returns the index of the first entry on or after a day.
func (m *Memory) start(day civil.Day) int {
	at, _ := slices.BinarySearchFunc(m.Entries, day, func(entry model.Entry, day civil.Day) int { return cmp.Compare(entry.Day, day) })
	return at
}
