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

// Recap is how the schools and classes did in one period. It names only those that may be named in public.
type Recap struct {
	DaysDue int64
	// Both lists are in tie-break order. Classes is empty unless class boards are public.
	Schools, Classes []GroupResult
}

// GroupResult is what one school or class did. It has no names if it is too small to be mentioned.
type GroupResult struct {
	ID, SchoolID  int64
	School, Class string
	Enrolled      int64 // by the period's end
	Due           int64 // the check-ins that they could have made, each from the day that they count
	scoring.Sum
	PerHead, Percent int64 // in hundredths, as on the boards; 0 if it is too small for those
}

// LastEnded returns the latest day whose end the boards show.
func (v View) LastEnded() civil.Day { return min(v.stored.Cutoff.LastEnded, v.shown.LastEnded) }

// Recap returns the results of the schools and classes in a period.
func (v View) Recap(ctx context.Context, period scoring.Period) (Recap, error) {
	t, err := v.table(ctx, period.String())
	if err != nil {
		return Recap{}, err
	}
	if t.directory.partial {
		return Recap{}, delayed(errPartial)
	}
	recap := Recap{DaysDue: t.days.daysDue(), Schools: t.groupResults(PerStudent)}
	if !Classes.Public(v.campaign) {
		return recap, nil
	}
	ended, err := v.table(ctx, endedSlot(v.campaign, period))
	if err != nil {
		return Recap{}, err
	}
	recap.Classes = ended.groupResults(Classes)
	return recap, nil
}

func (t *table) groupResults(kind Kind) (all []GroupResult) {
	query := Query{Kind: kind}
	sums := t.sumsOf(query)
	groups := map[int64]entrant{}
	var members []boardstore.Member
	for _, group := range t.entrants(query) {
		if sums[group.ID] != (scoring.Sum{}) {
			groups[group.ID] = group
			members = append(members, group.Member)
		}
	}
	for _, member := range t.order.Best(members, len(members)) {
		group := groups[member.ID]
		s := GroupResult{ID: group.ID, SchoolID: group.school.SchoolID, Enrolled: group.enrolled, Due: group.due, Sum: sums[group.ID]}
		if t.mentions(kind, group) {
			s.School = group.school.School
			if kind.Unit() == Class {
				s.Class = group.name
			}
		}
		if s.School != "" && group.reaches(kind, t.campaign) {
			s.PerHead = kind.score(s.Sum, group.size)
			s.Percent = Participation.score(s.Sum, group.size)
		}
		all = append(all, s)
	}
	return all
}

// mentions reports whether a bulletin may name a school or a class.
func (t *table) mentions(kind Kind, group entrant) bool {
	leftOut := kind.Unit() == Class && t.leftOut()[group.ID]
	return t.directory.rule.Mentions(group.school.SchoolID) && min(group.enrolled, group.students) >= privacy.SmallestGroup && !leftOut
}

// DailyCheckins counts the city's check-ins on each day from the first to last, which must have ended. A granted day is none.
func (v View) DailyCheckins(ctx context.Context, last civil.Day) ([]int64, error) {
	var counts []int64
	for day := v.campaign.First; day <= last; day++ {
		participants, _, err := v.OwnAndGranted(ctx, day)
		if err != nil {
			return nil, err
		}
		counts = append(counts, participants.Students)
	}
	return counts, nil
}

// CheckinsBySchool counts each school's check-ins on a day that has ended, and isn't excused. The map is shared: don't modify it.
func (v View) CheckinsBySchool(ctx context.Context, day civil.Day) (map[int64]int64, error) {
	if v.stored.Rules != v.campaign.Fingerprint() {
		return nil, delayed(errOutdated)
	}
	count, err := v.countDay(ctx, day)
	return count.bySchool, err
}

// dayCount counts the students who checked in.
type dayCount struct {
	checkins int64
	bySchool map[int64]int64
	granted  map[int64]int64 // by school; only OwnAndGranted counts them
}

func countOf(parts boardstore.Parts) dayCount {
	count := dayCount{bySchool: map[int64]int64{}}
	for _, part := range parts {
		for group, sum := range part.Groups {
			count.checkins += sum.Days
			count.bySchool[group.School] += sum.Days
		}
	}
	return count
}

// countDay counts one day's check-ins. It reads a closed day's snapshot without building its table, as there may be
// hundreds of days.
func (v View) countDay(ctx context.Context, day civil.Day) (dayCount, error) {
	slot := day.String()
	_, open := v.stored.Slot(slot)
	key := slotKey{campaign: v.campaign.ID, slot: slot}
	count, err := v.reader.dayCounts.At(ctx, key, v.versionOf(slot), func(ctx context.Context) (count dayCount, err error) {
		if open || v.campaign.Final() {
			d, err := v.directory(ctx)
			if err != nil {
				return count, err
			}
			read, err := v.parts(ctx, d, slot)
			return countOf(read.Parts), err
		}
		var tally dayTally
		snapshotSet := store.SnapshotSet{Campaign: v.campaign.ID, Generation: v.stored.SnapshotGeneration}
		err = v.reader.db.EachSnapshot(ctx, snapshotSet, slot, tally.add)
		return tally.count(), err
	})
	if errors.Is(err, store.ErrNotFound) { // a rebuild has just replaced the period snapshots
		return dayCount{}, delayed(err)
	}
	return count, err
}
