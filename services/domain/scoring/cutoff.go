package scoring

import (
	"math"
	"time"

	"daka/services/platform/civil"
)

// Cutoff says how much of the ledger and of the calendar a score takes in.
// Two equal cut-offs give equal scores from the same ledger.
type Cutoff struct {
	StoredBefore int64     // Unix milliseconds
	Current      civil.Day // the latest day that counts
	LastEnded    civil.Day // the latest day that can be missed
}

// LiveCutoff takes in every stored entry, even one stamped by a node whose clock runs ahead.
func (r Rules) LiveCutoff(now time.Time) Cutoff {
	today := r.Today(now)
	return r.cutoff(math.MaxInt64, today, today-1)
}

// CutoffAt takes in the entries stored before instant, and the days that had ended by then.
func (r Rules) CutoffAt(instant time.Time) Cutoff {
	justBefore := instant.Add(-time.Millisecond)
	return r.cutoff(instant.UnixMilli(), r.Today(justBefore), r.Today(instant)-1)
}

// cutoff clamps the days to the campaign's window, since days outside it change no score.
func (r Rules) cutoff(storedBefore int64, current, lastEnded civil.Day) Cutoff {
	clamp := func(day civil.Day) civil.Day { return min(max(day, r.First-1), r.Last) }
	return Cutoff{StoredBefore: storedBefore, Current: clamp(current), LastEnded: clamp(lastEnded)}
}

// Live reports whether the cut-off moves with the clock.
func (c Cutoff) Live() bool { return c.StoredBefore == math.MaxInt64 }
