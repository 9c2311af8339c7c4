package rankings

import (
	"context"
	"errors"

	"daka/services/domain/privacy"
	"daka/services/domain/scoring"
	"daka/services/platform/civil"
	"daka/services/storage/boardstore"
	"daka/services/storage/store"
)

// Recap is how the schools and classes did in one period. It holds nothing that may not be public.
type Recap struct {
	Students int64 // who earned credits
	DaysDue  int64
	// Equals would stand in this order on a board. There are no classes unless their boards are public.
	Schools, Classes []GroupResult
}

// GroupResult is what one school or class did. It has no names if it is too small to be mentioned.
type GroupResult struct {
	ID            int64
	School, Class string
	Enrolled      int64
	scoring.Sum
	PerHead, Percent int64 // in hundredths, as on the boards; 0 if it is too small for those
}

// LastEnded returns the latest day whose end the boards show.
func (v View) LastEnded() civil.Day { return min(v.stored.Cutoff.LastEnded, v.shown.LastEnded) }

// Recap returns that of a period.
func (v View) Recap(ctx context.Context, period scoring.Period) (Recap, error) {
	t, err := v.table(ctx, period.String())
	if err != nil {
		return Recap{}, err
	}
	if t.directory.partial {
		return Recap{}, delayed(errPartial)
	}
	recap := Recap{Students: t.ranking(Query{Kind: Students}).histogram.Total(), DaysDue: t.daysDue, Schools: t.showings(PerStudent)}
	if Classes.Hidden(v.campaign) != nil {
		return recap, nil
	}
	if t, err = v.table(ctx, endedSlot(v.campaign, period)); err == nil {
		recap.Classes = t.showings(Classes)
	}
	return recap, err
}

func (t *table) showings(kind Kind) (all []GroupResult) {
	query := Query{Kind: kind}
	sums, groups, members := t.sumsOf(query), map[int64]entrant{}, []boardstore.Member(nil)
	for _, group := range t.entrants(query) {
		if sums[group.ID] != (scoring.Sum{}) {
			groups[group.ID], members = group, append(members, group.Member)
		}
	}
	for _, member := range t.order.Best(members, len(members)) {
		group := groups[member.ID]
		s := GroupResult{ID: group.ID, Enrolled: group.enrolled, Sum: sums[group.ID]}
		if t.directory.rule.Mentions(group.school.SchoolID) && group.enrolled >= privacy.SmallestGroup {
			if s.School = group.school.School; kind.Unit() == Class {
				s.Class = group.name
			}
		}
		if s.School != "" && group.enrolled >= kind.Smallest(t.campaign) {
			s.PerHead, s.Percent = kind.score(s.Sum, s.Enrolled, t.daysDue), Participation.score(s.Sum, s.Enrolled, t.daysDue)
		}
		all = append(all, s)
	}
	return all
}

// DailyCheckins counts the city's check-ins on each day from the first to last, which must have ended.
func (v View) DailyCheckins(ctx context.Context, last civil.Day) ([]int64, error) {
	var counts []int64
	for day := v.campaign.First; day <= last; day++ {
		count, err := v.checkinsOn(ctx, day)
		if errors.Is(err, store.ErrNotFound) { // a rebuild has just replaced the seals
			err = delayed(err)
		}
		if err != nil {
			return nil, err
		}
		counts = append(counts, count)
	}
	return counts, nil
}

// dayCount has two counts, since a sum leaves excused days out. On those, whoever earned credits is taken to have checked in.
type dayCount struct{ checkins, earners int64 }

func countOf(parts boardstore.Parts) (count dayCount) {
	for _, part := range parts {
		count.earners += part.Total()
		for _, sum := range part.Groups {
			count.checkins += sum.Days
		}
	}
	return count
}

// checkinsOn spares a closed day the making of its table, as there may be hundreds.
func (v View) checkinsOn(ctx context.Context, day civil.Day) (int64, error) {
	slot := day.String()
	version := snapshotVersion{generation: v.stored.Generation, corrected: v.stored.Corrected[slot]}
	_, open := v.stored.Slot(slot)
	if open {
		version.corrected = -v.stored.Sequence
	}
	count, err := v.reader.dayCounts.At(ctx, slotKey{
		campaign: v.campaign.ID, slot: slot,
	}, version, func(ctx context.Context) (count dayCount, err error) {
		if open || v.campaign.Final() {
			d, directoryErr := v.directory(ctx)
			if directoryErr != nil {
				return count, directoryErr
			}
			read, err := v.parts(ctx, d, slot)
			return countOf(read.Parts), err
		}
		snapshotSet := store.SnapshotSet{Campaign: v.campaign.ID, Generation: v.stored.Sealed}
		err = v.reader.db.EachSnapshot(ctx, snapshotSet, slot, func(snapshot store.PeriodSnapshot) error {
			cells, err := decodeCells(snapshot.Scores)
			for _, cell := range cells {
				count = dayCount{checkins: count.checkins + cell.sum.Days, earners: count.earners + min(cell.sum.Credits, 1)}
			}
			return err
		})
		return count, err
	})
	if v.campaign.Excuses(day) {
		return count.earners, err
	}
	return count.checkins, err
}
