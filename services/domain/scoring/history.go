package scoring

import "daka/services/platform/civil"

// DayStatus is what became of one day for one student.
type DayStatus string

// The statuses of a day.
const (
	CheckedIn DayStatus = "checked"
	Missed    DayStatus = "missed"
	Excused   DayStatus = "excused"
	Pending   DayStatus = "pending" // not checked in, and not ended
)

// DayResult is one day's credits, and how they came about.
type DayResult struct {
	Day         civil.Day
	Status      DayStatus
	Granted     bool  // only a granted day checks it in
	Run         int   // the run's length at the end of this day
	Best        int64 // the score of the best attempt
	Bonus       int64 // the run bonus
	Corrections int64 // the sum of the adjustments
	Credits     int64 // the sum of those three, but at least 0
}

// Attended reports whether the day has a check-in, other than a granted day.
func (d DayResult) Attended() bool { return d.Status == CheckedIn && !d.Granted }

// History is a student's campaign up to a cut-off.
type History struct {
	Days        []DayResult // from the first day to the cut-off's current day
	CountsFrom  civil.Day   // the first day of the overall score
	Overall     int64       // the overall score
	Earned      int64       // every day's credits, whatever the missed-day rule
	Run         int         // the current run of checked-in days
	LongestRun  int
	CheckedDays int
}

// Evaluate computes a student's scores from their ledger. It is the only definition of scoring. Entries must be sorted by day.
func Evaluate(rules Rules, entries []Entry, cutoff Cutoff) History {
	return History{CountsFrom: rules.First}.continued(rules, rules.First, entries, cutoff)
}

// continued returns the history continued from the day first to the cut-off. Its Days hold only those days.
func (h History) continued(rules Rules, first civil.Day, entries []Entry, cutoff Cutoff) History {
	h.Days = make([]DayResult, 0, max(0, cutoff.Current-first+1))
	var counted []Entry
	for day := first; day <= cutoff.Current; day++ {
		counted = counted[:0]
		for ; len(entries) > 0 && entries[0].Day <= day; entries = entries[1:] {
			if entries[0].Day == day && entries[0].StoredAt < cutoff.StoredBefore {
				counted = append(counted, entries[0])
			}
		}
		result := tally(day, counted)
		switch {
		case result.Status == CheckedIn:
		case rules.Excuses(day):
			result.Status = Excused
		case day <= cutoff.LastEnded:
			result.Status = Missed
		}
		h.add(rules, result)
	}
	return h
}

func tally(day civil.Day, entries []Entry) DayResult {
	result := DayResult{Day: day, Status: Pending}
	var voids []Entry // looking among these alone keeps a day of many attempts linear
	for _, entry := range entries {
		if entry.Kind == Void {
			voids = append(voids, entry)
		}
	}
	for _, entry := range entries {
		switch {
		case entry.VoidedIn(voids):
		case entry.Kind == Attempt:
			result.Granted = entry.Granted && (result.Granted || result.Status != CheckedIn)
			result.Status = CheckedIn
			result.Best = max(result.Best, entry.Score)
		case entry.Kind == Adjustment:
			result.Corrections += entry.Score
		}
	}
	return result
}

func (h *History) add(rules Rules, day DayResult) {
	if day.Status == CheckedIn {
		h.CheckedDays++
		h.Run++
		h.LongestRun = max(h.LongestRun, h.Run)
		if rules.BonusEvery > 0 && h.Run%rules.BonusEvery == 0 {
			day.Bonus = rules.BonusCredits
		}
	}
	day.Credits = max(0, day.Best+day.Bonus+day.Corrections)
	h.Earned += day.Credits
	h.Overall += day.Credits
	if day.Status == Missed {
		h.Run = 0
		if rules.MissedDay == Reset {
			h.Overall, h.CountsFrom = 0, day.Day+1
		}
	}
	day.Run = h.Run
	h.Days = append(h.Days, day)
}

// On returns the result of one day, if the history covers it.
func (h History) On(day civil.Day) (DayResult, bool) {
	days := h.Between(day, day)
	if len(days) == 0 {
		return DayResult{Day: day, Status: Pending}, false
	}
	return days[0], true
}

// Score returns the student's score on the board of period.
func (h History) Score(period Period) int64 {
	if period.Span == Overall {
		return h.Overall
	}
	var sum int64
	for _, day := range h.Between(period.First, period.Last()) {
		sum += day.Credits
	}
	return sum
}

// Sum is what one student, or a group, has in a period.
type Sum struct {
	Credits int64
	Days    int64 // checked in, and not excused
}

// Plus adds two sums.
func (s Sum) Plus(other Sum) Sum {
	return Sum{Credits: s.Credits + other.Credits, Days: s.Days + other.Days}
}

// Minus subtracts a part from a sum.
func (s Sum) Minus(part Sum) Sum {
	return Sum{Credits: s.Credits - part.Credits, Days: s.Days - part.Days}
}

// Sum returns the student's Score in a period, with the number of days that they checked in.
func (h History) Sum(rules Rules, period Period) Sum {
	sum, days := Sum{Credits: h.Score(period)}, h.Days
	if period.Span != Overall {
		days = h.Between(period.First, period.Last())
	}
	for _, day := range days {
		if day.Status == CheckedIn && !rules.Excuses(day.Day) {
			sum.Days++
		}
	}
	return sum
}

// Between returns the days from first to last. The slice is shared: don't modify it.
func (h History) Between(first, last civil.Day) []DayResult {
	if len(h.Days) == 0 {
		return nil
	}
	index := func(day civil.Day) int { return min(max(int(day-h.Days[0].Day), 0), len(h.Days)) }
	return h.Days[index(first):index(last+1)]
}
