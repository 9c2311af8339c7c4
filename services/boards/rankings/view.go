package rankings

import (
	"cmp"
	"context"
	"errors"
	"time"

	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/civil"
	"daka/services/storage/boardstore"
	"daka/services/storage/store"
)

// View is one campaign's boards at one version.
type View struct {
	reader   *Reader
	campaign *model.Campaign
	stored   *storedBoards
	// shown and shownAt are the cut-off that the campaign's publishing mode allows now. The stored boards may lag behind it.
	shown   scoring.Cutoff
	shownAt time.Time
}

// View returns the campaign's latest boards, or its final results.
func (r *Reader) View(ctx context.Context, campaign *model.Campaign) (View, error) {
	view := View{reader: r, campaign: campaign}
	view.shown, view.shownAt = campaign.PublishedCutoff(r.now())
	if campaign.Final() {
		view.stored = finalBoards(campaign)
		return view, nil
	}
	if view.stored = r.lastSeen(campaign.ID); view.stored == nil {
		if !r.Reachable() {
			return View{}, delayed(errUnreachable)
		}
		var err error
		if view.stored, err = r.fetch(ctx, campaign.ID); err != nil {
			return View{}, delayed(err)
		}
	}
	return view, view.checkNotAhead(view.stored.AsOf)
}

var errAhead = errors.New("the boards show more than their cut-off allows, and have yet to be rebuilt")

// checkNotAhead refuses scores from after the cut-off. The boards hold such scores after a backdated freeze, until they are
// rebuilt.
func (v View) checkNotAhead(asOf time.Time) error {
	// A refresh that began before the settings were saved may end after it.
	const grace = 250 * time.Millisecond
	if v.campaign.FrozenBy(v.reader.now()) && asOf.Sub(v.shownAt) > grace {
		return delayed(errAhead)
	}
	return nil
}

// AwaitView is like View, but waits briefly for boards that are being built, as for a campaign that was just created.
func (r *Reader) AwaitView(ctx context.Context, campaign *model.Campaign) (View, error) {
	const tries, pause = 30, 50 * time.Millisecond
	view, err := r.View(ctx, campaign)
	for try := 0; try < tries && (errors.Is(err, boardstore.ErrGone) || errors.Is(err, errAhead) && r.Reachable()); try++ {
		select {
		case <-time.After(pause):
			view, err = r.View(ctx, campaign)
		case <-ctx.Done():
			return view, ctx.Err()
		}
	}
	return view, err
}

// Current returns the day that the aliases day, week and month refer to.
func (v View) Current() civil.Day { return v.campaign.Nearest(v.stored.Cutoff.Current) }

// Cutoff says which entries and days the view's scores count.
func (v View) Cutoff() scoring.Cutoff { return v.stored.Cutoff }

// AsOf returns the moment that the view's scores hold for.
func (v View) AsOf() time.Time { return v.stored.AsOf }

// Version returns a value that changes whenever any score or school in the view may have.
func (v View) Version() Version {
	return Version{scores: v.stored.stamp(), campaign: campaignStamp{pages: v.campaign.Revision, roster: v.campaign.RosterRevision}}
}

func (v View) directory(ctx context.Context) (*directory, error) {
	return v.reader.directory(ctx, v.campaign, v.shown, v.shownAt)
}

type slotKey struct {
	campaign int64
	slot     string
}

type tableVersion struct {
	scores    scoresStamp
	directory directoryVersion
}

// table returns one slot's table, from the cache if the scores and the directory are unchanged.
func (v View) table(ctx context.Context, slot string) (*table, error) {
	d, err := v.directory(ctx)
	if err != nil {
		return nil, err
	}
	cache := v.reader.closedTables
	if _, open := v.stored.Slot(slot); open {
		cache = v.reader.tables
	}
	get := cache.AtOrBefore
	if v.campaign.Final() {
		get = cache.At // no older table may stand in for final results
	}
	key := slotKey{campaign: v.campaign.ID, slot: slot}
	if last, found := cache.Last(key); found && v.awaitsMidnight(last) {
		return last, v.checkNotAhead(last.asOf)
	}
	version := tableVersion{scores: v.stored.stamp(), directory: d.version}
	t, err := get(ctx, key, version, func(ctx context.Context) (*table, error) {
		parts, err := v.parts(ctx, d, slot)
		if err != nil {
			return nil, err
		}
		t := newTable(v.campaign, d, slot, parts)
		t.held, err = v.heldClasses(ctx, slot)
		return t, err
	})
	if err != nil {
		return nil, err
	}
	return t, v.checkNotAhead(t.asOf)
}

// tableFor returns the table of a query's period, and the query as that table resolves it.
func (v View) tableFor(ctx context.Context, query Query) (*table, Query, error) {
	slot := query.Period.String()
	if query.WaitsForMidnight() {
		slot = endedSlot(v.campaign, query.Period)
	}
	t, err := v.table(ctx, slot)
	if err != nil {
		return nil, query, err
	}
	query, err = t.directory.resolvePublic(query)
	return t, query, err
}

// parts reads a slot from where it is stored: the final results, the board store, or the period snapshots.
func (v View) parts(ctx context.Context, d *directory, slot string) (slotParts, error) {
	if v.campaign.Final() {
		parts, _, err := finalParts(ctx, v.reader.db.Queries, v.campaign, slot)
		return v.stored.slot(slot, parts), err
	}
	from := v.stored
	if _, open := from.Slot(slot); open {
		parts, err := v.reader.openParts(ctx, from, slot)
		if !errors.Is(err, errClosed) {
			return parts, err
		}
		from = cmp.Or(v.reader.lastSeen(v.campaign.ID), from)
	}
	parts, err := v.reader.snapshottedParts(ctx, from, d, slot)
	if errors.Is(err, store.ErrNotFound) { // a rebuild has just replaced the snapshots
		if from, err = v.reader.fetch(ctx, v.campaign.ID); err != nil {
			return slotParts{}, delayed(err)
		}
		if parts, err = v.reader.snapshottedParts(ctx, from, d, slot); err != nil {
			return slotParts{}, delayed(err)
		}
	}
	return from.slot(slot, parts), err
}

var errClosed = errors.New("the period has just closed")

// openParts reads an open period from the board store. It returns errClosed if midnight has just closed the period.
func (r *Reader) openParts(ctx context.Context, v *storedBoards, slot string) (slotParts, error) {
	var closed bool
	key := slotKey{campaign: v.Campaign, slot: slot}
	parts, err := r.open.AtOrBefore(ctx, key, v.stamp(), func(ctx context.Context) (read slotParts, err error) {
		err = r.readStore(ctx, v, func(ctx context.Context, from *storedBoards) error {
			index, open := from.Slot(slot)
			closed = !open
			if closed {
				return nil
			}
			ctx, cancel := context.WithTimeout(ctx, r.timeout)
			defer cancel()
			parts, err := boardstore.Read(ctx, r.boards, from.Head, index)
			read = from.slot(slot, parts)
			return err
		})
		if closed {
			err = errClosed
		}
		return read, err
	})
	if closed {
		err = errClosed
	}
	return parts, err
}

// snapshotVersion changes whenever a closed period's table may have. The generation covers midnight, which changes the order
// of ties.
type snapshotVersion struct {
	generation, corrected int64
	grouping              uint64
}

// snapshottedParts counts a closed period's table from its snapshot.
func (r *Reader) snapshottedParts(ctx context.Context, v *storedBoards, d *directory, slot string) (boardstore.Parts, error) {
	period, ended := periodOfSlot(slot)
	version := snapshotVersion{generation: v.Generation, corrected: v.Corrected[period], grouping: d.grouping}
	return r.closedParts.At(ctx, slotKey{campaign: v.Campaign, slot: slot}, version, func(ctx context.Context) (boardstore.Parts, error) {
		count := boardstore.NewCount(v.TieBreak.Order(period), v.Rows)
		snapshotSet := store.SnapshotSet{Campaign: v.Campaign, Generation: v.SnapshotGeneration}
		err := r.db.EachSnapshot(ctx, snapshotSet, period, func(snapshot store.PeriodSnapshot) error {
			cells, err := decodeCells(snapshot.Scores)
			if err != nil {
				return err
			}
			for _, cell := range cells {
				if ended {
					cell.sum = cell.ended
				}
				count.Add(cell.id, d.classInfoOf(cell.group).part, cell.group, cell.sum)
			}
			return nil
		})
		return count.Parts(), err
	})
}
