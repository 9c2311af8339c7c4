package scoring

import "daka/services/platform/civil"

// RunningTotals is Evaluate paused after a day that has ended: all that later scores need of the days so far. With it, the boards
// needn't read those days' entries again. Resuming it gives the same scores as Evaluate.
type RunningTotals struct {
	Through          civil.Day // the last day included
	Overall          Sum
	Week, Month      Sum // of the week and the month that hold Through
	Run, CheckedDays int
}

// InitialTotals returns the running totals before the first day.
func (r Rules) InitialTotals() RunningTotals { return RunningTotals{Through: r.First - 1} }

// Resumed is running totals together with the days after them.
type Resumed struct {
	runningTotals RunningTotals
	since         History
}

// Resume evaluates the days after Through. It skips earlier entries.
func (t RunningTotals) Resume(rules Rules, entries []Entry, cutoff Cutoff) Resumed {
	start := History{Overall: t.Overall.Credits, Run: t.Run, CheckedDays: t.CheckedDays}
	return Resumed{runningTotals: t, since: start.continued(rules, t.Through+1, entries, cutoff)}
}

// Advance returns the running totals through a later day, which must have ended. Only entries stored before storedBefore count.
func (t RunningTotals) Advance(rules Rules, entries []Entry, storedBefore int64, through civil.Day) RunningTotals {
	if through <= t.Through {
		return t
	}
	r := t.Resume(rules, entries, Cutoff{StoredBefore: storedBefore, Current: through, LastEnded: through})
	return RunningTotals{
		Through: through, Run: r.since.Run, CheckedDays: r.CheckedDays(), Overall: r.Sum(rules, Period{Span: Overall}),
		Week: r.Sum(rules, Weekly.Around(through)), Month: r.Sum(rules, Monthly.Around(through)),
	}
}

// CheckedDays is like History.CheckedDays.
func (r Resumed) CheckedDays() int { return r.since.CheckedDays }

// Sum is like History.Sum, for a period that ends after the running totals.
func (r Resumed) Sum(rules Rules, period Period) Sum {
	sum := r.since.Sum(rules, period)
	switch {
	case period.Span == Overall:
		sum.Days += r.runningTotals.Overall.Days // the credits already include the earlier days, unless they were reset
	case period.First > r.runningTotals.Through:
	case period.Span == Weekly:
		sum = sum.Plus(r.runningTotals.Week)
	case period.Span == Monthly:
		sum = sum.Plus(r.runningTotals.Month)
	}
	return sum
}
