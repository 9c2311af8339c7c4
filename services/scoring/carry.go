package scoring

// Carry is all that later scores need of a student's days up to one that has ended. It spares the
// boards the rest of the ledger. Resuming it gives what Evaluate gives.
type Carry struct {
	Through          Day
	Overall          Sum
	Week, Month      Sum // of those that hold Through
	Run, CheckedDays int
}

// Outset returns the carry of no days.
func (r Rules) Outset() Carry { return Carry{Through: r.First - 1} }

// Resumed is a carry with the days after it.
type Resumed struct {
	carry Carry
	since History
}

// Resume evaluates the days after the carry. It passes over earlier entries.
func (c Carry) Resume(rules Rules, entries []Entry, cutoff Cutoff) Resumed {
	start := History{Overall: c.Overall.Credits, Run: c.Run, CheckedDays: c.CheckedDays}
	return Resumed{c, start.continued(rules, c.Through+1, entries, cutoff)}
}

// Advance returns the carry through a later day, which has ended, of the entries stored before an instant.
func (c Carry) Advance(rules Rules, entries []Entry, storedBefore int64, through Day) Carry {
	if through <= c.Through {
		return c
	}
	r := c.Resume(rules, entries, Cutoff{storedBefore, through, through})
	return Carry{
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
		sum.Days += r.carry.Overall.Days // the credits were carried on, or reset
	case period.First > r.carry.Through:
	case period.Span == Weekly:
		sum = sum.Plus(r.carry.Week)
	case period.Span == Monthly:
		sum = sum.Plus(r.carry.Month)
	}
	return sum
}
