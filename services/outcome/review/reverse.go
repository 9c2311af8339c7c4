package review

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/civil"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

// Reverse undoes a ruling. The flags that it settled are open again, if their evidence stands.
func (s *Service) Reverse(ctx context.Context, actor access.Actor, campaignID, rulingID int64, reason string) error {
	return s.decide(ctx, actor, campaignID, reason, func(tx *store.Tx, c *model.Campaign, deed model.Attribution) error {
		rulings, err := tx.Rulings(ctx, c.ID)
		at := slices.IndexFunc(rulings, func(ruling model.Ruling) bool { return ruling.ID == rulingID })
		switch {
		case err != nil:
			return err
		case at < 0:
			return problem.New(problem.NotFound, "no_page")
		case !rulings[at].Stands():
			return problem.New(problem.Conflict, "review_reversed_already")
		}
		undoing := change{Ruling: rulings[at], action: "review_un" + string(rulings[at].Kind), deed: deed}
		undoing.Reversed = deed
		if err := cmp.Or(refuseIfClosed(c, undoing.Kind), undoing.load(ctx, tx)); err != nil {
			return err
		}
		return errors.Join(tx.ReverseRuling(ctx, rulingID, deed), s.apply(ctx, tx, actor, undoing), undoing.askRegrade(ctx, tx, actor))
	})
}

// load locks the ruling's students, and copies what it voided: the ledger has no way to cancel a void.
func (c *change) load(ctx context.Context, tx *store.Tx) error {
	ids, err := tx.RuledStudents(ctx, c.ID)
	if err == nil {
		ids, err = tx.LockStudents(ctx, ids...)
	}
	if err != nil {
		return err
	}
	students, studentsErr := tx.StudentsByID(ctx, ids)
	entries, err := tx.Entries(ctx, ids...)
	ledgers := byStudent(entries)
	for _, id := range ids {
		c.students = append(c.students, students[id])
		for at, void := range ledgers[id] {
			if void.Kind == scoring.Void && void.Source == model.FromRuling && void.MadeAt == c.Made.At {
				c.entries = append(c.entries, ledgers[id][at-void.Seq+void.Voids]) // a day's entries count from 0
			}
		}
	}
	return errors.Join(studentsErr, err)
}

// askRegrade has restored answers checked against a key that may have been corrected meanwhile.
func (c *change) askRegrade(ctx context.Context, tx *store.Tx, actor access.Actor) (err error) {
	asked := map[civil.Day]bool{}
	for _, entry := range c.entries {
		if entry.Answers != "" && !asked[entry.Day] {
			asked[entry.Day] = true
			err = errors.Join(err, tx.RequestRegrade(ctx,
				model.RegradeRequest{CampaignID: c.CampaignID, Day: entry.Day, StaffID: actor.ID, DueAt: c.deed.At}))
		}
	}
	return err
}
