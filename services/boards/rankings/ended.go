package rankings

import (
	"slices"
	"strings"
	"time"

	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/civil"
)

// A class's average that moved with one child's row would give away their class. So public class boards count only the days
// that have ended, and take in what was entered by hand for those days at the next midnight. Each period has a second table
// of these "ended" sums: a slot of its own while the period is open, and a second sum in each seal's cell afterwards.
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

// lastMidnight returns the start of the day of the boards' cut-off, or of a campaign that is yet to come, in Unix milliseconds.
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
func (b basis) firstWaiting(kept ledgerTail) (civil.Day, bool) {
	for _, entry := range kept.entries {
		if entry.Day > kept.runningTotals.Through && b.waitsForMidnight(entry) {
			return entry.Day, true
		}
	}
	return 0, false
}

// withoutWaiting evaluates the ended days once more, if an entry waits. It returns nil for most students.
func (p plan) withoutWaiting(kept ledgerTail) *scoring.Resumed {
	if _, waiting := p.firstWaiting(kept); !waiting {
		return nil
	}
	entries := slices.DeleteFunc(slices.Clone(kept.entries), p.waitsForMidnight)
	days := kept.runningTotals.Resume(p.campaign.Rules, entries, endedCutoff(p.Cutoff))
	return &days
}

// endedSum takes the student's whole sum in the period. A day's credits never depend on a later day, so today can be subtracted.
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
