package rankings

import (
	"context"
	"math"

	"daka/services/domain/scoring"
)

// Participants are those who checked in during a period. A correction of credits is no check-in.
type Participants struct {
	Students int64
	Schools  int
}

// Participants counts who checked in on a day or in a week that has ended.
func (v View) Participants(ctx context.Context, period scoring.Period) (Participants, error) {
	if period.Span == scoring.Daily && !v.campaign.Excuses(period.First) && !v.campaign.Purged() {
		count, err := v.countDay(ctx, period.First)
		return count.participants(), err
	}
	// The boards can't tell an excused day's check-in from a correction, nor how many students a week's check-ins came from.
	key := slotKey{campaign: v.campaign.ID, slot: "participants:" + period.String()}
	count, err := v.reader.dayCounts.At(ctx, key, v.versionOf(period.String()), func(ctx context.Context) (count dayCount, err error) {
		if v.campaign.Purged() {
			return v.countPurged(ctx, period)
		}
		first, last := max(period.First, v.campaign.First), min(period.Last(), v.campaign.Last)
		count.bySchool, err = v.reader.db.ParticipantsBySchool(ctx, v.campaign.ID, first, last, v.stored.Cutoff.StoredBefore)
		for _, students := range count.bySchool {
			count.checkins += students
		}
		return count, err
	})
	return count.participants(), err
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

// countPurged counts from the final results alone. Where those hold no check-ins, it takes those who earned credits to have checked in.
func (v View) countPurged(ctx context.Context, period scoring.Period) (dayCount, error) {
	t, err := v.table(ctx, period.String())
	if err != nil {
		return dayCount{}, err
	}
	count := countOf(t.Parts)
	if t.days.daysDue() > 0 && period.Span == scoring.Daily {
		return count, nil
	}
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
		counts, err := v.reader.db.ParticipantsBySchool(ctx, v.campaign.ID, day, day, math.MaxInt64)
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
