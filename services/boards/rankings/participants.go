package rankings

import (
	"context"
	"errors"
	"math"
	"slices"

	"daka/services/domain/scoring"
	"daka/services/storage/store"
)

// Participants are those who checked in during a period. A correction of credits is no check-in.
type Participants struct {
	Students int64
	Schools  int
}

// Participants counts who checked in on a day or in a week that has ended. A day's count includes those who were granted it, as the
// boards do, and OwnAndGranted tells them apart. A week's leaves granted days out.
func (v View) Participants(ctx context.Context, period scoring.Period) (Participants, error) {
	if onBoards(v.campaign.Rules, period) {
		count, err := v.countDay(ctx, period.First)
		return count.participants(), err
	}
	key := slotKey{campaign: v.campaign.ID, slot: turnoutSlot(period)}
	count, err := v.reader.dayCounts.At(ctx, key, v.versionOf(period.String()), func(ctx context.Context) (dayCount, error) {
		if v.campaign.Final() {
			stored, err := v.reader.db.ResultTable(ctx, v.campaign.ResultsID, key.slot)
			if !errors.Is(err, store.ErrNotFound) { // earlier releases stored none
				return countBySchool(stored.Schools), err
			}
		}
		if v.campaign.Purged() {
			return v.countPurged(ctx, period)
		}
		first, last := max(period.First, v.campaign.First), min(period.Last(), v.campaign.Last)
		daily := period.Span == scoring.Daily
		bySchool, err := v.reader.db.ParticipantsBySchool(ctx, v.campaign.ID, first, last, v.stored.Cutoff.StoredBefore, daily)
		return countBySchool(bySchool), err
	})
	return count.participants(), err
}

// onBoards reports whether a period's table says who took part. It can't tell an excused day's check-in from a correction, nor how many
// students a week's check-ins came from.
func onBoards(rules scoring.Rules, period scoring.Period) bool {
	return period.Span == scoring.Daily && !rules.Excuses(period.First)
}

func turnoutSlot(period scoring.Period) string { return "participants:" + period.String() }

func countBySchool(bySchool map[int64]int64) dayCount {
	count := dayCount{bySchool: bySchool}
	for _, students := range bySchool {
		count.checkins += students
	}
	return count
}

// turnouts counts each school's participants in the weeks and excused days. Final results keep them, so that they outlast a purge.
type turnouts map[scoring.Period]map[int64]int64

func newTurnouts(rules scoring.Rules, periods []scoring.Period) turnouts {
	all := turnouts{}
	for _, period := range periods {
		if period.Span == scoring.Weekly || period.Span == scoring.Daily && !onBoards(rules, period) {
			all[period] = map[int64]int64{}
		}
	}
	return all
}

func (all turnouts) add(schoolID int64, history scoring.History) {
	checkedIn := func(day scoring.DayResult) bool { return day.Status == scoring.CheckedIn }
	for period, bySchool := range all {
		counts := checkedIn
		if period.Span == scoring.Weekly {
			counts = scoring.DayResult.Attended
		}
		if slices.ContainsFunc(history.Between(period.First, period.Last()), counts) {
			bySchool[schoolID]++
		}
	}
}

func (all turnouts) tables() (tables []store.ResultTable) {
	for period, bySchool := range all {
		tables = append(tables, store.ResultTable{Slot: turnoutSlot(period), Schools: bySchool})
	}
	return tables
}

func (c dayCount) participants() Participants {
	participants := Participants{Students: c.checkins}
	for _, students := range c.bySchool {
		if students > 0 {
			participants.Schools++
		}
	}
	return participants
}

// countPurged stands in for a turnout that the final results lack. It takes those who earned credits to have checked in.
func (v View) countPurged(ctx context.Context, period scoring.Period) (dayCount, error) {
	t, err := v.table(ctx, period.String())
	if err != nil {
		return dayCount{}, err
	}
	count := countOf(t.Parts)
	var earners int64
	for _, part := range t.Parts {
		earners += part.Total()
		for group, sum := range part.Groups {
			if t.days.daysDue() == 0 {
				count.bySchool[group.School] += sum.Credits
			}
		}
	}
	count.checkins = earners
	return count, nil
}

// versionOf returns a value that changes whenever a slot's scores may have.
func (v View) versionOf(slot string) snapshotVersion {
	version := snapshotVersion{generation: v.stored.Generation, corrected: v.stored.Corrected[slot]}
	if _, open := v.stored.Slot(slot); open || v.campaign.Final() {
		version.corrected = -v.stored.Sequence
	}
	return version
}

// HoldsBackCheckins reports whether a period that the boards show as empty has check-ins, which a freeze or daily publishing holds back.
func (v View) HoldsBackCheckins(ctx context.Context, period scoring.Period) (bool, error) {
	if v.stored.Cutoff.Live() {
		return false, nil
	}
	for day := max(period.First, v.campaign.First); day <= min(period.Last(), v.campaign.Last); day++ {
		counts, err := v.reader.db.ParticipantsBySchool(ctx, v.campaign.ID, day, day, math.MaxInt64, false)
		if err != nil || len(counts) > 0 {
			return len(counts) > 0, err
		}
	}
	return false, nil
}

// PastVersion is like Version, but check-ins for today leave it alone.
func (v View) PastVersion() Version {
	version := v.Version()
	version.scores.asOf = 0
	if v.LastEnded() < v.campaign.Last {
		version.scores.sequence = 0
		for _, sequence := range v.stored.Corrected {
			version.scores.sequence = max(version.scores.sequence, sequence)
		}
	}
	return version
}
