package rankings

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/civil"
	"daka/services/storage/store"
)

func ownSlot(day civil.Day) string     { return "own:" + day.String() }
func grantedSlot(day civil.Day) string { return "granted:" + day.String() }

// OwnAndGranted tells apart what the boards count alike: who checked in on a day that has ended, and how many of each school have it
// only because it was granted. The map is shared: don't modify it.
func (v View) OwnAndGranted(ctx context.Context, day civil.Day) (Participants, map[int64]int64, error) {
	key := slotKey{campaign: v.campaign.ID, slot: grantedSlot(day)}
	count, err := v.reader.dayCounts.At(ctx, key, v.versionOf(day.String()), func(ctx context.Context) (dayCount, error) {
		own, granted, err := v.splitDay(ctx, day)
		count := countBySchool(own)
		count.granted = granted
		return count, err
	})
	if err != nil || len(count.granted) > 0 {
		return count.participants(), count.granted, err
	}
	all, err := v.Participants(ctx, scoring.Daily.Around(day))
	return all, nil, err
}

// splitDay counts each school's own check-ins and granted days. It counts nothing for a day without a grant.
func (v View) splitDay(ctx context.Context, day civil.Day) (own, granted map[int64]int64, err error) {
	db := v.reader.db
	if !v.campaign.Final() {
		days, err := db.GrantedDays(ctx, v.campaign.ID)
		if err != nil || !slices.Contains(days, day) {
			return nil, nil, err
		}
		return db.OwnAndGranted(ctx, v.campaign.ID, day, v.stored.Cutoff.StoredBefore)
	}
	grantedTable, err := db.ResultTable(ctx, v.campaign.ResultsID, grantedSlot(day))
	if errors.Is(err, store.ErrNotFound) {
		return nil, nil, nil
	}
	if err != nil {
		return nil, nil, err
	}
	ownTable, err := db.ResultTable(ctx, v.campaign.ResultsID, ownSlot(day))
	return ownTable.Schools, grantedTable.Schools, err
}

// daySplits counts each school's own check-ins and granted days. Final results keep them, so that they outlast a purge.
type daySplits map[civil.Day]daySplit

type daySplit struct{ own, granted map[int64]int64 }

func newDaySplits(days []civil.Day) daySplits {
	all := daySplits{}
	for _, day := range days {
		all[day] = daySplit{own: map[int64]int64{}, granted: map[int64]int64{}}
	}
	return all
}

func (all daySplits) add(schoolID int64, history scoring.History) {
	for day, split := range all {
		for _, result := range history.Between(day, day) {
			if result.Attended() {
				split.own[schoolID]++
			} else if result.Status == scoring.CheckedIn {
				split.granted[schoolID]++
			}
		}
	}
}

func (all daySplits) tables() (tables []store.ResultTable) {
	for day, split := range all {
		if len(split.granted) > 0 {
			tables = append(tables,
				store.ResultTable{Slot: ownSlot(day), Schools: split.own}, store.ResultTable{Slot: grantedSlot(day), Schools: split.granted})
		}
	}
	return tables
}

// resplitPeriods lists the closed days and weeks in which a corrected student may have gone between a granted day and a check-in.
// That need not change a score, so the period snapshots don't show it.
func (u *Updater) resplitPeriods(ctx context.Context, p plan, students map[int64]correction) (periods []scoring.Period, err error) {
	days, err := u.DB.GrantedDays(ctx, p.campaign.ID)
	if err != nil {
		return nil, fmt.Errorf("listing the granted days: %w", err)
	}
	for _, day := range days {
		ids := slices.DeleteFunc(slices.Collect(maps.Keys(students)), func(id int64) bool { return students[id].from > day })
		if len(ids) == 0 {
			continue
		}
		entries, err := u.DB.EntriesBetween(ctx, ids, day, day)
		if err != nil {
			return nil, fmt.Errorf("loading the entries of a granted day: %w", err)
		}
		if slices.ContainsFunc(slices.Collect(maps.Values(model.EntriesByStudent(entries))), mixesGrant) {
			periods = append(periods, scoring.Daily.Around(day), scoring.Weekly.Around(day))
		}
	}
	return slices.DeleteFunc(periods, func(period scoring.Period) bool { return !slices.Contains(p.closed, period) }), nil
}

// mixesGrant reports whether a student's day has both a grant and an entry of another source.
func mixesGrant(day []model.Entry) bool {
	return slices.ContainsFunc(day, model.Entry.IsGrant) &&
		slices.ContainsFunc(day, func(e model.Entry) bool { return e.Source != model.FromGrant })
}
