package scoring

import "daka/services/platform/civil"

// RunningTotals is all that later scores need of a student's days up to one that has ended. It spares the
// boards the rest of the ledger. Resuming it gives what Evaluate gives.
type RunningTotals struct {
	Through          civil.Day
	Overall          Sum
	Week, Month      Sum // of those that hold Through
	Run, CheckedDays int
}

// InitialTotals returns the carry of no days.
func (r Rules) InitialTotals() RunningTotals { return RunningTotals{Through: r.First - 1} }

// Resumed is a carry with the days after it.
type Resumed struct {
	runningTotals RunningTotals
	since         History
}

// Resume evaluates the days after the carry. It passes over earlier entries.
func (c RunningTotals) Resume(rules Rules, entries []Entry, cutoff Cutoff) Resumed {
	start := History{Overall: c.Overall.Credits, Run: c.Run, CheckedDays: c.CheckedDays}
	return Resumed{runningTotals: c, since: start.continued(rules, c.Through+1, entries, cutoff)}
}

// Advance returns the carry through a later day, which has ended, of the entries stored before an instant.
func (c RunningTotals) Advance(rules Rules, entries []Entry, storedBefore int64, through civil.Day) RunningTotals {
	if through <= c.Through {
		return c
	}
	r := c.Resume(rules, entries, Cutoff{StoredBefore: storedBefore, Current: through, LastEnded: through})
	return RunningTotals{
		Through: through, Run: r.since.Run, CheckedDays: r.CheckedDays(), Overall: r.Sum(rules, Period{Span: Overall}),
		Week: r.Sum(rules, Weekly.Around(through)), Month: r.Sum(rules, Monthly.Around(through)),
	}
}

// CheckedDays is History.CheckedDays.
func (r Resumed) CheckedDays() int { return r.since.CheckedDays }

// Sum is History.Sum, for a period that ends after the carry.
func (r Resumed) Sum(rules Rules, period Period) Sum {
	sum := r.since.Sum(rules, period)
	switch {
	case period.Span == Overall:
		sum.Days += r.runningTotals.Overall.Days // the credits were carried on, or reset
	case period.First > r.runningTotals.Through:
	case period.Span == Weekly:
		sum = sum.Plus(r.runningTotals.Week)
	case period.Span == Monthly:
		sum = sum.Plus(r.runningTotals.Month)
	}
	return sum
}
