package rankings

import (
	"context"
	"slices"

	"daka/services/storage/store"
)

// outdateEnrolments outdates the directory if a change marker reaches back before its student's arrival, since the student may then
// count from another day. The writer of the entry can't do so: it would lock the campaign after the student.
func (u *Updater) outdateEnrolments(ctx context.Context, p plan, changes []store.ChangeMarker) error {
	today := p.campaign.Today(u.Now())
	earlier := slices.DeleteFunc(slices.Clone(changes), func(change store.ChangeMarker) bool {
		return change.From >= today || change.From == 0 // a move or a merger has outdated the directory itself
	})
	if len(earlier) == 0 {
		return nil
	}
	arrivals, err := u.DB.BackdatedArrivals(ctx, studentsOf(earlier))
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(earlier, func(change store.ChangeMarker) bool { return change.From < arrivals[change.StudentID] }) {
		return nil
	}
	return u.Catalog.Write(ctx, func(tx *store.Tx) error { return tx.Edited(ctx, p.campaign.ID, store.RosterEdit()) })
}
