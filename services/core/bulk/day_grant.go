package bulk

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"daka/services/core/ledger"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/civil"
	"daka/services/storage/store"
)

// DayGrants is the part of a chunk that grants a day, or takes it back. It names each grant by its mark, and holds no reason, since a
// child's deletion may strike a name from one. Its fields are stored.
type DayGrants struct {
	Day     civil.Day
	StaffID int64
	Taken   Grantees // applied first, so that another grant can take over
	Given   []Grantees
	// Marked asks for a change marker for each student. Without it, the boards are rebuilt.
	Marked bool
}

// Grantees are some of one grant's students. Its fields are stored.
type Grantees struct {
	Mark       int64
	StudentIDs []int64
}

func (d DayGrants) rows() int {
	rows := len(d.Taken.StudentIDs)
	for _, given := range d.Given {
		rows += len(given.StudentIDs)
	}
	return rows
}

func (d DayGrants) apply(ctx context.Context, tx *store.Tx, of store.Import, now time.Time) error {
	if len(d.Taken.StudentIDs) > 0 {
		if err := d.take(ctx, tx, of, now); err != nil {
			return fmt.Errorf("taking a granted day back: %w", err)
		}
	}
	for _, given := range d.Given {
		if err := d.give(ctx, tx, of, now, given); err != nil {
			return fmt.Errorf("granting a day: %w", err)
		}
	}
	return nil
}

func (d DayGrants) give(ctx context.Context, tx *store.Tx, of store.Import, now time.Time, given Grantees) error {
	grant, ids, err := d.load(ctx, tx, of, given)
	if err != nil {
		return err
	}
	drafts := make([]ledger.Draft, len(ids))
	for i, id := range ids {
		entry := ledger.Attempt(id, d.Day, grant.Credits, time.UnixMilli(grant.Mark), model.FromGrant)
		entry.StaffID, entry.Reason = d.StaffID, grant.Made.Reason
		drafts[i] = ledger.Draft{Entry: entry, DecidedAt: of.CommittedAt, Admit: ledger.Grantable}
	}
	outcomes, err := d.write(ctx, tx, of, now, drafts)
	if err != nil {
		return err
	}
	accepted := slices.DeleteFunc(outcomes, func(outcome ledger.Outcome) bool { return outcome != ledger.Accepted })
	return tx.CountGrantees(ctx, grant.ID, len(accepted))
}

func (d DayGrants) take(ctx context.Context, tx *store.Tx, of store.Import, now time.Time) error {
	grant, ids, err := d.load(ctx, tx, of, d.Taken)
	if err != nil {
		return err
	}
	if ids, err = tx.LockStudents(ctx, ids...); err != nil {
		return err
	}
	entries, err := tx.EntriesBetween(ctx, ids, d.Day, d.Day)
	if err != nil {
		return err
	}
	days := model.EntriesByStudent(entries)
	var drafts []ledger.Draft
	for _, entry := range entries {
		if grant.Gave(entry) && !entry.VoidedIn(model.VoidEntries(days[entry.StudentID])) {
			drafts = append(drafts, ledger.Draft{DecidedAt: of.CommittedAt, Entry: model.Entry{
				Entry:     scoring.Entry{Day: d.Day, Kind: scoring.Void, Voids: entry.Seq},
				StudentID: entry.StudentID, MadeAt: of.CommittedAt, Source: model.FromGrant, StaffID: d.StaffID, Reason: grant.Reversed.Reason,
			}})
		}
	}
	_, err = d.write(ctx, tx, of, now, drafts)
	return err
}

// load returns the grant and its students, any of whom may have been merged into another since the chunk was planned.
func (d DayGrants) load(ctx context.Context, tx *store.Tx, of store.Import, some Grantees) (model.DayGrant, []int64, error) {
	grant, err := tx.DayGrant(ctx, of.CampaignID, d.Day, some.Mark)
	if err != nil {
		return grant, nil, err
	}
	merged, err := tx.MergedStudents(ctx, some.StudentIDs...)
	return grant, convert(some.StudentIDs, func(id int64) int64 { return cmp.Or(merged[id].StudentID, id) }), err
}

func (d DayGrants) write(
	ctx context.Context, tx *store.Tx, of store.Import, now time.Time, drafts []ledger.Draft,
) ([]ledger.Outcome, error) {
	if d.Marked {
		return ledger.Append(ctx, tx, of.CampaignID, now, drafts...)
	}
	return ledger.AppendUnmarked(ctx, tx, of.CampaignID, now, drafts)
}
