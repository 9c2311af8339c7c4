package rankings

import (
	"slices"
	"strings"
	"time"

	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/civil"
)

// If a class's average moved together with one child's row, it would reveal that child's class. So public class boards count
// only the days that have ended, and entries made by hand for those days wait for the next midnight. Each period has a
// second table of these "ended" sums: its own slot while the period is open, and a second sum in each snapshot cell once it
// has closed.
const endedPrefix = "ended:"

// endedSlot returns the slot of a period's ended sums. In final results, everything has ended.
func endedSlot(campaign *model.Campaign, period scoring.Period) string {
	if campaign.Final() {
		return period.String()
	}
	return endedPrefix + period.String()
}

// periodOfSlot returns the name of a slot's period, and whether the slot holds its ended sums.
func periodOfSlot(slot string) (period string, ended bool) {
	return strings.CutPrefix(slot, endedPrefix)
}

// lastMidnight returns the start of asOf's day in Unix milliseconds. Before the campaign, it returns the start of its first
// day.
func lastMidnight(campaign *model.Campaign, asOf time.Time) int64 {
	return max(campaign.Today(asOf), campaign.First).Start(campaign.Zone).UnixMilli()
}

func endedCutoff(cutoff scoring.Cutoff) scoring.Cutoff {
	cutoff.Current = cutoff.LastEnded
	return cutoff
}

// waitsForMidnight reports whether the ended sums leave an entry of an ended day out.
func (b basis) waitsForMidnight(entry scoring.Entry) bool {
	return entry.ByHand && entry.StoredAt >= b.Midnight && entry.Day <= b.Cutoff.LastEnded && entry.StoredAt < b.Cutoff.StoredBefore
}

// firstWaiting returns the earliest day that has an entry which waitsForMidnight.
func (b basis) firstWaiting(tail ledgerTail) (civil.Day, bool) {
	for _, entry := range tail.entries {
		if entry.Day > tail.runningTotals.Through && b.waitsForMidnight(entry) {
			return entry.Day, true
		}
	}
	return 0, false
}

// withoutWaiting evaluates the ended days without the entries that wait for midnight. It returns nil if none does, as is
// usual.
func (p plan) withoutWaiting(tail ledgerTail) *scoring.Resumed {
	if _, waiting := p.firstWaiting(tail); !waiting {
		return nil
	}
	entries := slices.DeleteFunc(slices.Clone(tail.entries), p.waitsForMidnight)
	days := tail.runningTotals.Resume(p.campaign.Rules, entries, endedCutoff(p.Cutoff))
	return &days
}

// endedSum returns the student's ended sum in a period, given their whole sum. A day's credits never depend on a later day,
// so today's can simply be subtracted.
func (p plan) endedSum(student scored, period scoring.Period, whole scoring.Sum) scoring.Sum {
	rules, today := p.campaign.Rules, p.Cutoff.Current
	switch {
	case student.ended != nil:
		return student.ended.Sum(rules, period)
	case today == p.Cutoff.LastEnded || period != period.Span.Around(today):
		return whole
	default:
		return whole.Minus(student.days.Sum(rules, scoring.Daily.Around(today)))
	}
}

// CurrentOn returns the day that the aliases day, week and month refer to on a board.
func (v View) CurrentOn(query Query) civil.Day {
	if query.WaitsForMidnight() {
		return v.campaign.Nearest(v.stored.Cutoff.LastEnded)
	}
	return v.Current()
}
