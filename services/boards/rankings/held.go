package rankings

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"daka/services/domain/model"
	"daka/services/storage/store"
)

// A deletion, a move, a merger or a disqualification changes a child's public row at once. If their class's average changed
// with it, that would reveal their class. So the class is held: its figures are stored just before the change, and public
// boards show those until midnight.

// hold names what held figures depend on. They lapse at the boards' next midnight, or with new rules, and outlast a rebuild.
func (b basis) hold(campaignID int64) store.Hold {
	return store.Hold{CampaignID: campaignID, Basis: fmt.Sprint(b.Midnight, " ", b.Rules)}
}

// HoldClasses keeps the public figures of the students' classes as they are until midnight. Call it with the campaign
// locked, before changing the students.
func HoldClasses(ctx context.Context, tx *store.Tx, campaign *model.Campaign, now time.Time, students ...model.Student) error {
	if campaign.Final() || !Classes.Public(campaign) {
		return nil
	}
	p := newPlan(campaign, 0, now) // no figure depends on the number of rebuilds
	for _, student := range students {
		classID, err := tx.UnheldClass(ctx, p.hold(campaign.ID), student.SchoolID, student.Class)
		if errors.Is(err, store.ErrNotFound) {
			continue
		}
		if err != nil {
			return fmt.Errorf("finding the class to hold: %w", err)
		}
		figures, err := p.publicFigures(ctx, tx.Queries, classID)
		if err != nil {
			return fmt.Errorf("scoring class %d: %w", classID, err)
		}
		if err := tx.HoldClass(ctx, p.hold(campaign.ID), classID, now.UnixMilli(), figures); err != nil {
			return fmt.Errorf("holding class %d: %w", classID, err)
		}
	}
	return nil
}

// publicFigures computes what public boards show of a class, in each period so far.
func (p plan) publicFigures(ctx context.Context, q store.Queries, classID int64) ([]store.HeldFigures, error) {
	class, err := q.ClassSize(ctx, classID, p.Cutoff.StoredBefore, p.Midnight)
	if err != nil {
		return nil, err
	}
	periods, members := slices.Concat(p.closed, p.open), rollOf(class.AtMidnight())
	figures := make([]store.HeldFigures, len(periods))
	for i, period := range periods {
		days := calendarOf(p.campaign.Rules, period, endedCutoff(p.Cutoff))
		s := days.sizeOf(members)
		figures[i] = store.HeldFigures{
			ClassID: classID, Period: period.String(),
			Enrolled: s.students, Vacant: s.enrolled - s.students, NotDue: s.enrolled*days.daysDue() - s.due,
		}
	}
	ledgers, err := q.ClassLedgers(ctx, classID)
	if err != nil {
		return nil, err
	}
	for _, ledger := range slices.DeleteFunc(ledgers, onNoBoard) {
		student := p.fromLedger(ledger)
		for i, period := range periods {
			if figures[i].Enrolled < Classes.Smallest(p.campaign) {
				continue // the class is on no board, and its sums could be those of the child who is being deleted
			}
			c, _ := p.cell(ledger.StudentID, student, period)
			figures[i].Sum = figures[i].Sum.Plus(c.ended)
		}
	}
	return figures, nil
}

var errDatabaseDown = errors.New("the database doesn't answer")

// heldClasses returns the held figures of a slot, by class. Call it after reading the slot's parts and the directory: a hold
// commits with its change, so then neither can show a change whose hold is missed.
func (v View) heldClasses(ctx context.Context, slot string) (map[int64]store.HeldFigures, error) {
	period, ended := periodOfSlot(slot)
	if !ended {
		return nil, nil
	}
	if !v.reader.catalog.Current(ctx, v.reader.timeout) {
		return nil, delayed(errDatabaseDown) // the last table is served instead
	}
	figures, err := v.reader.db.HeldClasses(ctx, v.stored.hold(v.campaign.ID), period)
	if err != nil {
		return nil, delayed(err)
	}
	held := make(map[int64]store.HeldFigures, len(figures))
	for _, f := range figures {
		held[f.ClassID] = f
	}
	return held, nil
}

// awaitsMidnight reports whether t holds ended sums that the midnight job has yet to replace. Such a table is kept as it is,
// since the holds made after midnight are for the new day's boards.
func (v View) awaitsMidnight(t *table) bool {
	return !t.midnight.IsZero() && t.midnight.UnixMilli() == v.stored.Midnight && v.stored.Midnight < lastMidnight(v.campaign, v.shownAt)
}
