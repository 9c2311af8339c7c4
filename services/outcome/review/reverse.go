package review

import (
	"context"
	"fmt"
	"slices"

	"daka/services/core/access"
	"daka/services/core/ledger"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/civil"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

// Reverse undoes a ruling. The flags that it settled are open again, if their evidence stands.
// If staff have added credits since a voiding, it returns ledger.Refunds until the form says which to take back.
func (s *Service) Reverse(ctx context.Context, actor access.Actor, campaignID, rulingID int64, form map[string]string) error {
	return s.decide(ctx, actor, campaignID, form["reason"], func(tx *store.Tx, c *model.Campaign, attribution model.Attribution) error {
		rulings, err := tx.Rulings(ctx, c.ID)
		if err != nil {
			return fmt.Errorf("loading the rulings: %w", err)
		}
		at := slices.IndexFunc(rulings, func(ruling model.Ruling) bool { return ruling.ID == rulingID })
		switch {
		case at < 0:
			return problem.New(problem.NotFound, "no_page")
		case !rulings[at].Stands():
			return problem.New(problem.Conflict, "review_reversed_already")
		}
		reversal := change{Ruling: rulings[at], action: "review_un" + string(rulings[at].Kind), attribution: attribution}
		reversal.Reversed = attribution
		if err := refuseIfClosed(c, reversal.Kind); err != nil {
			return err
		}
		if err := reversal.load(ctx, tx); err != nil {
			return err
		}
		if err := s.takeBack(ctx, tx, actor, reversal, form); err != nil {
			return err
		}
		if err := tx.ReverseRuling(ctx, rulingID, attribution); err != nil {
			return fmt.Errorf("storing the reversal: %w", err)
		}
		if err := s.apply(ctx, tx, actor, c, reversal); err != nil {
			return err
		}
		return reversal.requestRegrade(ctx, tx, actor)
	})
}

// takeBack voids the refunds that the form has ticked.
func (s *Service) takeBack(ctx context.Context, tx *store.Tx, actor access.Actor, reversal change, form map[string]string) error {
	now := s.Now()
	voids, err := reversal.refunds.TakeBack(form, actor.ID, reversal.attribution.Reason, now)
	if err != nil {
		return err
	}
	if _, err := ledger.Append(ctx, tx, reversal.CampaignID, now, voids...); err != nil {
		return fmt.Errorf("taking credits back: %w", err)
	}
	return ledger.AuditTakenBack(ctx, tx, actor, reversal.CampaignID, now, voids)
}

// load locks the ruling's students, and copies the entries that it voided, since the ledger can't cancel a void.
func (c *change) load(ctx context.Context, tx *store.Tx) error {
	ids, err := tx.RuledStudents(ctx, c.ID)
	if err != nil {
		return fmt.Errorf("listing the ruling's students: %w", err)
	}
	if ids, err = tx.LockStudents(ctx, ids...); err != nil {
		return fmt.Errorf("locking the students: %w", err)
	}
	students, err := tx.StudentsByID(ctx, ids)
	if err != nil {
		return fmt.Errorf("loading the students: %w", err)
	}
	entries, err := tx.Entries(ctx, ids...)
	if err != nil {
		return fmt.Errorf("loading the ledgers: %w", err)
	}
	ledgers := model.EntriesByStudent(entries)
	for _, id := range ids {
		c.students = append(c.students, students[id])
		var voids []model.Entry
		for at, void := range ledgers[id] {
			if void.Kind == scoring.Void && void.Source == model.FromRuling && void.MadeAt == c.Made.At {
				c.entries = append(c.entries, ledgers[id][at-void.Seq+void.Voids]) // a day's sequence numbers count from 0
				voids = append(voids, void)
			}
		}
		c.refunds = append(c.refunds, ledger.RefundsAfter(students[id], ledgers[id], voids)...)
	}
	return nil
}

// requestRegrade requests a regrade of the restored attempts, since the answer key may have been corrected while they were voided.
func (c *change) requestRegrade(ctx context.Context, tx *store.Tx, actor access.Actor) error {
	asked := map[civil.Day]bool{}
	for _, entry := range c.entries {
		if entry.Answers == "" || asked[entry.Day] {
			continue
		}
		asked[entry.Day] = true
		request := model.RegradeRequest{CampaignID: c.CampaignID, Day: entry.Day, StaffID: actor.ID, DueAt: c.attribution.At}
		if err := tx.RequestRegrade(ctx, request); err != nil {
			return fmt.Errorf("requesting a regrade: %w", err)
		}
	}
	return nil
}
